// ILU(0) with level scheduling. L, with a unit diagonal, and U share the pattern of A.
//
// Kokkos Kernels 3.4 has one too, but its workspace is (rows in the widest level) x (all rows)
// integers, which comes to over 20 GB for a million cells.

#include "runtime/views.hpp"
#include "solvers/preconditioners/levels.hpp"
#include "solvers/preconditioners/preconditioner.hpp"

namespace flow3d {
namespace ilu {

struct Factors {
  View<const int> offsets, columns, diagonal;
  View<double> values;  ///< The diagonal holds 1 / u_ii.
};

template <class RowKernel>
void sweep(const char* label, const Levels& levels, const RowKernel& kernel) {
  const auto rows = view(levels.rows);
  for (std::size_t l = 0; l + 1 < levels.starts.size(); ++l) {
    device::parallel_for(
        label, Range(levels.starts[l], levels.starts[l + 1]),
        KOKKOS_LAMBDA(int k) { kernel(rows(k)); });
  }
}

/// For each j < i in turn: l_ij = a_ij / u_jj, then row i -= l_ij (row j of U), within the pattern.
struct Eliminate {
  Factors f;

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int ij = f.offsets(i); ij < f.diagonal(i); ++ij) {
      const int j = f.columns(ij);
      if (j > i) continue;  // A ghost.
      const double l = f.values(ij) *= f.values(f.diagonal(j));
      int ik = ij + 1;
      for (int jk = f.diagonal(j) + 1; jk < f.offsets(j + 1); ++jk) {
        while (ik < f.offsets(i + 1) && f.columns(ik) < f.columns(jk)) ++ik;
        if (ik < f.offsets(i + 1) && f.columns(ik) == f.columns(jk))
          f.values(ik) -= l * f.values(jk);
      }
    }
    f.values(f.diagonal(i)) = 1 / f.values(f.diagonal(i));
  }
};

/// L z = r, without the ghost columns.
struct Forward {
  Factors f;
  View<const double> r;
  View<double> z;

  KOKKOS_FUNCTION void operator()(int i) const {
    double sum = r(i);
    for (int ij = f.offsets(i); ij < f.diagonal(i); ++ij) {
      if (f.columns(ij) < i) sum -= f.values(ij) * z(f.columns(ij));
    }
    z(i) = sum;
  }
};

/// z = U^-1 z, likewise.
struct Backward {
  Factors f;
  View<double> z;

  KOKKOS_FUNCTION void operator()(int i) const {
    double sum = z(i);
    for (int ij = f.diagonal(i) + 1; ij < f.offsets(i + 1) && f.columns(ij) < z.extent_int(0);
         ++ij) {
      sum -= f.values(ij) * z(f.columns(ij));
    }
    z(i) = sum * f.values(f.diagonal(i));
  }
};

class Ilu final : public Preconditioner {
 public:
  explicit Ilu(const Matrix& A)
      : A_(A), triangles_(analyse_triangles(A)), values_("ilu::values", A.values.size()) {}

  void setup() override {
    copy(A_.values, values_);
    sweep("ilu::eliminate", triangles_.lower, Eliminate{factors()});
  }

  void apply(const ConstVector& r, const Vector& z) override {
    sweep("ilu::forward", triangles_.lower, Forward{factors(), view(r), view(z)});
    sweep("ilu::backward", triangles_.upper, Backward{factors(), view(z)});
  }

 private:
  Factors factors() const {
    return {view(A_.offsets), view(A_.columns), view(triangles_.diagonal), view(values_)};
  }

  Matrix A_;
  Triangles triangles_;
  Vector values_;
};

}  // namespace ilu

std::unique_ptr<Preconditioner> make_ilu(const Matrix& A) { return std::make_unique<ilu::Ilu>(A); }

}  // namespace flow3d
