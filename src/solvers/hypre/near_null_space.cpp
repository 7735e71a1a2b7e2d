#include "solvers/hypre/near_null_space.hpp"

#include <cmath>

namespace flow3d::hypre {
namespace {

/// An orthonormal basis of the vectors that are constant in each of a node's unknowns.
std::vector<Vector> translations(const Distribution& rows, int block_size) {
  const double value = std::sqrt(block_size / static_cast<double>(rows.total()));
  std::vector<Vector> basis;
  for (int unknown = 0; unknown < block_size; ++unknown) {
    std::vector<double> translation(rows.owned());
    for (int i = unknown; i < rows.owned(); i += block_size) translation[i] = value;
    basis.push_back(to_device("hypre::translation", translation));
  }
  return basis;
}

}  // namespace

// By modified Gram-Schmidt.
NearNullSpace::NearNullSpace(const Matrix& A, const std::vector<ConstVector>& given,
                             int block_size) {
  constexpr double least_new_share = 1e-8;
  if (given.empty()) return;
  std::vector<Vector> basis = translations(A.rows, block_size);
  for (const ConstVector& vector : given) {
    ParVector rest(A.rows);
    const Vector v = rest.values();
    copy(A.space, vector, v);
    for (const Vector& q : basis) axpby(A.space, -dot(A.space, A.comm(), q, v), q, 1, v);
    const double size = norm(A.space, A.comm(), v);
    if (size <= least_new_share * norm(A.space, A.comm(), vector)) continue;
    axpby(A.space, 0, v, 1 / size, v);
    basis.push_back(v);
    handles_.push_back(rest.get());
    vectors_.push_back(std::move(rest));
  }

  // hypre truncates these vectors' weights beside the translations', which are about 1.
  for (const ParVector& v : vectors_)
    axpby(A.space, 0, v.values(), std::sqrt(static_cast<double>(A.rows.total())), v.values());
}

void NearNullSpace::give_to(HYPRE_Solver amg) {
  enum { by_row_sums = 4, local_neighbourhood = 3 };
  if (handles_.empty()) return;
  HYPRE_BoomerAMGSetNodal(amg, by_row_sums);
  HYPRE_BoomerAMGSetNodalDiag(amg, 1);
  HYPRE_BoomerAMGSetInterpVecVariant(amg, local_neighbourhood);
  HYPRE_BoomerAMGSetInterpVecQMax(amg, 4);
  HYPRE_BoomerAMGSetInterpVectors(amg, static_cast<HYPRE_Int>(handles_.size()), handles_.data());
  // Levels of only a few nodes cannot bend, and double the iterations on a beam.
  HYPRE_BoomerAMGSetMaxCoarseSize(amg, 300);
}

}  // namespace flow3d::hypre
