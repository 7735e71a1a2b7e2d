#include "solvers/hypre/parcsr.hpp"

#include <_hypre_parcsr_mv.h>

#include <limits>

#include "core/error.hpp"
#include "runtime/kernels.hpp"
#include "solvers/hypre/library.hpp"

namespace flow3d::hypre {
namespace detail {

/// The arguments of HYPRE_IJMatrixSetValues2, in hypre's index types.
struct IjRows {
  Array<HYPRE_BigInt> rows;
  Array<HYPRE_Int> lengths, starts;
  Array<HYPRE_BigInt> columns;
  Vector values;
};

/// The pattern of A, with each entry's own position, counted from 1, as its value. Assembling this
/// shows where hypre puts each entry, so we need to know nothing of how it orders them.
IjRows numbered_pattern(const Matrix& A) {
  const std::size_t owned = A.rows.owned();
  IjRows ij{{"hypre::rows", owned},
            {"hypre::lengths", owned},
            {"hypre::starts", owned},
            {"hypre::columns", A.values.size()},
            {"hypre::positions", A.values.size()}};
  const Array<GlobalIndex> ghost_columns = to_device("hypre::ghosts", A.halo->ghosts());

  const auto offsets = view(A.offsets);
  const auto local_columns = view(A.columns);
  const auto ghosts = view(ghost_columns);
  const auto rows = view(ij.rows);
  const auto lengths = view(ij.lengths);
  const auto starts = view(ij.starts);
  const auto columns = view(ij.columns);
  const auto values = view(ij.values);
  const GlobalIndex first_row = A.rows.first();
  const GlobalIndex first_column = A.halo->distribution().first();
  const int owned_columns = A.halo->owned();
  device::parallel_for(
      "hypre::numbered_pattern", range(A.space, owned), KOKKOS_LAMBDA(int i) {
        rows(i) = static_cast<HYPRE_BigInt>(first_row + i);
        starts(i) = offsets(i);
        lengths(i) = offsets(i + 1) - offsets(i);
        for (int k = offsets(i); k < offsets(i + 1); ++k) {
          const int j = local_columns(k);
          columns(k) = static_cast<HYPRE_BigInt>(j < owned_columns ? first_column + j
                                                                   : ghosts(j - owned_columns));
          values(k) = k + 1;
        }
      });
  A.space.fence();
  return ij;
}

Array<int> read_positions(const Space& space, const ConstVector& numbered) {
  Array<int> positions("hypre::sources", numbered.size());
  const auto from = view(numbered);
  const auto to = view(positions);
  device::parallel_for(
      "hypre::read_positions", range(space, positions.size()),
      KOKKOS_LAMBDA(int k) { to(k) = static_cast<int>(from(k)) - 1; });
  return positions;
}

}  // namespace detail

namespace {

/// This rank's first and last index.
std::pair<HYPRE_BigInt, HYPRE_BigInt> range_of(const Distribution& distribution) {
  if (distribution.total() > std::numeric_limits<HYPRE_BigInt>::max()) {
    throw Error(ExitStatus::machine,
                std::to_string(distribution.total()) +
                    " rows are too many for this hypre's 32-bit indices; use the kokkos solver, or "
                    "a hypre built with HYPRE_ENABLE_MIXEDINT");
  }
  const auto first = static_cast<HYPRE_BigInt>(distribution.first());
  return {first, first + distribution.owned() - 1};
}

}  // namespace

ParMatrix::ParMatrix(const Matrix& A) : space_(A.space), values_(A.values) {
  start();
  const auto [first_row, last_row] = range_of(A.rows);
  const auto [first_column, last_column] = range_of(A.halo->distribution());
  HYPRE_IJMatrix matrix = nullptr;
  HYPRE_IJMatrixCreate(A.comm(), first_row, last_row, first_column, last_column, &matrix);
  owner_.reset(matrix);
  HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
  HYPRE_IJMatrixInitialize(matrix);

  const detail::IjRows ij = detail::numbered_pattern(A);
  if (A.values.size() > 0) {
    HYPRE_IJMatrixSetValues2(matrix, A.rows.owned(), ij.lengths.data(), ij.rows.data(),
                             ij.starts.data(), ij.columns.data(), ij.values.data());
  }
  HYPRE_IJMatrixAssemble(matrix);
  HYPRE_IJMatrixGetObject(matrix, reinterpret_cast<void**>(&parcsr_));
  // hypre's triple product expects the matrix's communication package to exist already.
  if (hypre_ParCSRMatrixCommPkg(parcsr_) == nullptr) hypre_MatvecCommPkgCreate(parcsr_);
  check(A.comm(), "assemble a matrix");

  const auto block_of = [&](hypre_CSRMatrix* csr) {
    const Vector values =
        Vector::borrowed(hypre_CSRMatrixData(csr), hypre_CSRMatrixNumNonzeros(csr));
    return Block{values, detail::read_positions(space_, values)};
  };
  diagonal_ = block_of(hypre_ParCSRMatrixDiag(parcsr_));
  off_diagonal_ = block_of(hypre_ParCSRMatrixOffd(parcsr_));
  update();
}

void ParMatrix::update() const {
  gather(space_, values_, diagonal_.sources, diagonal_.values);
  gather(space_, values_, off_diagonal_.sources, off_diagonal_.values);
  space_.fence();  // hypre's stream does not wait for Kokkos'.
}

ParVector::ParVector(const Distribution& rows) {
  start();
  const auto [first, last] = range_of(rows);
  HYPRE_IJVector vector = nullptr;
  HYPRE_IJVectorCreate(rows.comm, first, last, &vector);
  owner_.reset(vector);
  HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
  HYPRE_IJVectorInitialize(vector);
  HYPRE_IJVectorGetObject(vector, reinterpret_cast<void**>(&vector_));
  check(rows.comm, "create a vector");
  values_ = Vector::borrowed(hypre_VectorData(hypre_ParVectorLocalVector(vector_)), rows.owned());
}

}  // namespace flow3d::hypre
