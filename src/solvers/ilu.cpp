// ILU(0) with level scheduling. L, with a unit diagonal, and U share the pattern of A.
//
// Kokkos Kernels 3.4 has one too, but its workspace is (rows in the widest level) x (all rows)
// integers, which comes to over 20 GB for a million cells.

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "runtime/collective.hpp"
#include "runtime/kernels.hpp"
#include "solvers/preconditioner.hpp"

namespace flow3d {
namespace ilu {

/// An order for a triangular sweep: the rows of a level need only those of earlier levels.
struct Levels {
  Array<int> rows;
  std::vector<int> starts;  ///< Level l is rows[starts[l]] up to rows[starts[l + 1]].
};

/// How to sweep the triangles of this rank's diagonal block.
struct Triangles {
  Array<int> diagonal;  ///< Where each row's diagonal is among the matrix's entries.
  Levels lower;
  Levels upper;
};

/// Groups the rows, given in sweep order, by level. level_of(row, levels so far) gives a row's
/// level.
template <class LevelOf>
Levels sort_into_levels(std::vector<int> rows, LevelOf level_of) {
  const int count = static_cast<int>(rows.size());
  // One thread runs a kernel in order, so a single level is correct and keeps the matrix's
  // locality.
  if (device::concurrency() == 1) return {to_device("ilu::rows", rows), {0, count}};

  std::vector<int> level(count, -1);
  for (const int row : rows) level[row] = level_of(row, level);
  std::stable_sort(rows.begin(), rows.end(), [&](int a, int b) { return level[a] < level[b]; });

  std::vector<int> starts;
  for (int k = 0; k < count; ++k) {
    if (k == 0 || level[rows[k]] != level[rows[k - 1]]) starts.push_back(k);
  }
  starts.push_back(count);
  return {to_device("ilu::rows", rows), starts};
}

/// Collective, so that all ranks refuse a matrix in which a row has no diagonal entry.
Triangles analyse_triangles(const Matrix& A) {
  const int owned = A.rows.owned();
  const std::vector<int> offsets = to_host(A.offsets);
  const std::vector<int> columns = to_host(A.columns);

  std::vector<int> diagonal(owned);
  collectively(A.comm(), [&] {
    for (int i = 0; i < owned; ++i) {
      const auto end = columns.begin() + offsets[i + 1];
      const auto found = std::find(columns.begin() + offsets[i], end, i);
      if (found == end) {
        throw bad_input("row " + std::to_string(A.rows.first() + i) +
                        ", counted from 0, has no diagonal entry, which ILU needs; use GMRES "
                        "without a preconditioner");
      }
      diagonal[i] = static_cast<int>(found - columns.begin());
    }
  });

  // Rows that the sweep has not reached have level -1, so one rule serves both directions.
  const auto level_of = [&](int i, const std::vector<int>& level) {
    int deepest = -1;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      if (columns[k] < owned) deepest = std::max(deepest, level[columns[k]]);
    }
    return deepest + 1;
  };
  std::vector<int> forward(owned);
  std::iota(forward.begin(), forward.end(), 0);
  return {to_device("ilu::diagonal", diagonal), sort_into_levels(forward, level_of),
          sort_into_levels({forward.rbegin(), forward.rend()}, level_of)};
}

struct Factors {
  View<const int> offsets, columns, diagonal;
  View<double> values;  ///< The diagonal holds 1 / u_ii.
};

template <class RowKernel>
void sweep(const char* label, const Space& space, const Levels& levels, const RowKernel& kernel) {
  const auto rows = view(levels.rows);
  for (std::size_t l = 0; l + 1 < levels.starts.size(); ++l) {
    device::parallel_for(
        label, Range(instance(space), levels.starts[l], levels.starts[l + 1]),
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

/// L z = r, without the ghost columns. With `Backward`, it moves about 130 bytes for a row of 7.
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

/// z = U^-1 z, without the ghost columns.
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
    copy(A_.space, A_.values, values_);
    sweep("ilu::eliminate", A_.space, triangles_.lower, Eliminate{factors()});
  }

  void apply(const ConstVector& r, const Vector& z) override {
    sweep("ilu::forward", A_.space, triangles_.lower, Forward{factors(), view(r), view(z)});
    sweep("ilu::backward", A_.space, triangles_.upper, Backward{factors(), view(z)});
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
