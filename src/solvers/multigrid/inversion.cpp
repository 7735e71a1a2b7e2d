// Gauss-Jordan inversion by blocks. With the pivot block P, its block row R and block column C,
// and the rest B, one step is
//
//     P <- P^-1,     R <- P^-1 R,     C <- -C P^-1,     B <- B - C P^-1 R.
//
// An M-matrix needs no pivoting.

#include "runtime/loops.hpp"
#include "solvers/multigrid/dense.hpp"

namespace flow3d::multigrid {
namespace kernels {

constexpr int block = dense_block;

/// A pivot that has lost all but this share of its diagonal entry is 0 but for rounding.
constexpr double least_pivot = 1e-13;

struct Step {
  int n;
  int p;  ///< The first row of the pivot block.
  double* a;
  const double* diagonal;
  double* inverse;  ///< P^-1
  double* row;      ///< P^-1 R, with P^-1 in the place of P: block x n.
  double* column;   ///< C transposed, with -I in the place of P: block x n.

  KOKKOS_FUNCTION bool in_block(int i) const { return p <= i && i < p + block; }
};

/// The same steps with blocks of 1, between two copies in the team's memory.
void invert_pivot_block(const Step& step) {
  constexpr int entries = block * block;
  const TeamShape shape = pivot_team(limits());
  const int bytes = shape.scratch_bytes;
  const auto one_team = teams<BoundedTeams<pivot_registers>>(1, shape);
  device::parallel_for(
      "multigrid::invert_pivot_block", one_team, KOKKOS_LAMBDA(const Team& team) {
        auto* copies = static_cast<double*>(team.team_scratch(0).get_shmem(bytes));
        double* least = copies + 2 * entries;
        const auto each = Kokkos::TeamThreadRange(team, entries);
        Kokkos::parallel_for(each, [&](int m) {
          copies[m] = step.a[(step.p + m / block) * step.n + step.p + m % block];
          if (m < block) least[m] = least_pivot * std::fabs(step.diagonal[step.p + m]);
        });
        for (int q = 0; q < block; ++q) {
          team.team_barrier();
          const double* P = copies + q % 2 * entries;
          double* next = q + 1 == block ? step.inverse : copies + (q + 1) % 2 * entries;
          const double pivot = P[q * block + q];
          const double inverse = pivot > least[q] ? 1 / pivot : 0;
          Kokkos::parallel_for(each, [&](unsigned m) {
            const int i = static_cast<int>(m / block);
            const int j = static_cast<int>(m % block);
            const double in_row = j == q ? inverse : inverse * P[q * block + j];
            next[m] = i == q ? in_row : (j == q ? 0 : P[m]) - P[i * block + q] * in_row;
          });
        }
      });
}

void make_panels(const Step& step) {
  for_each(
      "multigrid::make_panels", block * step.n, KOKKOS_LAMBDA(int m) {
        const int k = m / step.n;
        const int j = m % step.n;
        const double* inverse = step.inverse + k * block;
        double sum = 0;
        for (int l = 0; l < block; ++l) sum += inverse[l] * step.a[(step.p + l) * step.n + j];
        const double in_column = step.a[j * step.n + step.p + k];
        step.row[m] = step.in_block(j) ? inverse[j - step.p] : sum;
        step.column[m] = step.in_block(j) ? (j - step.p == k ? -1 : 0) : in_column;
      });
}

/// With those panels, all four parts are A - C R, once the pivot's rows and columns are cleared.
/// A thread keeps a tile of the result in registers.
void update(const Step& step) {
  constexpr int height = config::has_gpu ? 8 : 4;
  constexpr int width = 4;
  const int across = step.n / width;
  for_each(
      "multigrid::update", step.n / height * across, KOKKOS_LAMBDA(int m) {
        const int n = step.n;
        const int top = m / across * height;
        const int left = m % across * (config::has_gpu ? 1 : width);
        const int apart = config::has_gpu ? across : 1;  // A tile's columns.
        Fixed<Fixed<double, width>, height> tile;
        for (int i = 0; i < height; ++i) {
          for (int j = 0; j < width; ++j) {
            const bool cleared = step.in_block(top) || step.in_block(left + j * apart);
            tile[i][j] = cleared ? 0 : step.a[(top + i) * n + left + j * apart];
          }
        }
        for (int k = 0; k < block; ++k) {
          for (int i = 0; i < height; ++i) {
            for (int j = 0; j < width; ++j) {
              tile[i][j] -= step.column[k * n + top + i] * step.row[k * n + left + j * apart];
            }
          }
        }
        for (int i = 0; i < height; ++i) {
          for (int j = 0; j < width; ++j) step.a[(top + i) * n + left + j * apart] = tile[i][j];
        }
      });
}

}  // namespace kernels

void invert_in_place(const Vector& matrix, const ConstVector& diagonal, Arena& arena) {
  const int n = static_cast<int>(diagonal.size());
  const Vector inverse = arena.take<double>(dense_block * dense_block);
  const Vector row = arena.take<double>(dense_block * n);
  const Vector column = arena.take<double>(dense_block * n);
  for (int p = 0; p < n; p += dense_block) {
    const kernels::Step step{
        n, p, matrix.data(), diagonal.data(), inverse.data(), row.data(), column.data()};
    kernels::invert_pivot_block(step);
    kernels::make_panels(step);
    kernels::update(step);
  }
}

}  // namespace flow3d::multigrid
