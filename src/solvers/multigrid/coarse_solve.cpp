// Gauss-Jordan inversion by blocks. With the pivot block P, its block row R and block column C,
// and the rest B, one step is
//
//     P <- P^-1,     R <- P^-1 R,     C <- -C P^-1,     B <- B - C P^-1 R.
//
// An M-matrix needs no pivoting.

#include "solvers/multigrid/coarse_solve.hpp"

#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {
namespace kernels {

constexpr int block = dense_block;

/// A pivot that has lost all but this share of its diagonal entry is 0 but for rounding.
constexpr double least_pivot = 1e-13;

template <class Rows>
void to_dense(const Rows& rows, const LevelMatrix& A, const Vector& matrix,
              const Vector& diagonal) {
  const auto a = view(matrix, static_cast<int>(diagonal.size()));
  const auto d = view(diagonal);
  const auto row_sum = view(A.row_sum);
  const auto border_rows = view(A.border.rows);
  const auto offsets = view(A.border.offsets);
  const auto columns = view(A.border.columns);
  const auto t = view(A.border.t);
  fill(A.space, matrix, 0);
  fill(A.space, diagonal, 0);
  device::parallel_for(
      "multigrid::to_dense", range(A.space, A.nodes), KOKKOS_LAMBDA(int i) {
        double sum = row_sum(i);
        const auto add = [&](Edge edge) {
          a(i, edge.to) -= edge.t;
          sum += edge.t;
        };
        const auto row = rows[i];
        for (int k = 0; k < row.length; ++k) add(row[k]);
        for (int r = 0; r < border_rows.extent_int(0); ++r) {
          if (border_rows(r) != i) continue;
          for (int k = offsets(r); k < offsets(r + 1); ++k) add({columns(k), t(k)});
        }
        a(i, i) = d(i) = sum;
      });
}

struct BlockStep {
  int p;  ///< The first row of the pivot block.
  View2D<double> a;
  View<const double> diagonal;
  View2D<double> inverse;  ///< P^-1
  View2D<double> row;      ///< P^-1 R, with P^-1 in the place of P: block x n.
  View2D<double> column;   ///< C transposed, with -I in the place of P: block x n.

  KOKKOS_FUNCTION bool in_block(int i) const { return p <= i && i < p + block; }
};

// NOLINTBEGIN(modernize-avoid-c-arrays): Kokkos' spelling of fixed extents
/// The same steps with blocks of 1, between two copies in the team's memory.
void invert_pivot_block(const Space& space, const BlockStep& step) {
  const auto one_team = teams<BoundedTeams<pivot_registers>>(space, 1, pivot_team(limits()));
  device::parallel_for(
      "multigrid::invert_pivot_block", one_team, KOKKOS_LAMBDA(const Team& team) {
        const ScratchView<double* [block][block]> P(team.team_scratch(0), 2);
        const ScratchView<double*> least(team.team_scratch(0), block);
        const auto each = Kokkos::TeamThreadRange(team, block * block);
        Kokkos::parallel_for(each, [&](int m) {
          P(0, m / block, m % block) = step.a(step.p + m / block, step.p + m % block);
          if (m < block) least(m) = least_pivot * std::fabs(step.diagonal(step.p + m));
        });
        for (int q = 0; q < block; ++q) {
          team.team_barrier();
          const int now = q % 2;
          const double inverse = P(now, q, q) > least(q) ? 1 / P(now, q, q) : 0;
          Kokkos::parallel_for(each, [&](unsigned m) {
            const int i = static_cast<int>(m / block);
            const int j = static_cast<int>(m % block);
            const double in_row = j == q ? inverse : inverse * P(now, q, j);
            (q + 1 == block ? step.inverse(i, j) : P(1 - now, i, j)) =
                i == q ? in_row : (j == q ? 0 : P(now, i, j)) - P(now, i, q) * in_row;
          });
        }
      });
}
// NOLINTEND(modernize-avoid-c-arrays)

void make_panels(const Space& space, const BlockStep& step) {
  const int n = step.a.extent_int(0);
  device::parallel_for(
      "multigrid::make_panels", range(space, block * n), KOKKOS_LAMBDA(int m) {
        const int k = m / n;
        const int j = m % n;
        double sum = 0;
        for (int l = 0; l < block; ++l) sum += step.inverse(k, l) * step.a(step.p + l, j);
        const double in_column = step.a(j, step.p + k);
        step.row(k, j) = step.in_block(j) ? step.inverse(k, j - step.p) : sum;
        step.column(k, j) = step.in_block(j) ? (j - step.p == k ? -1 : 0) : in_column;
      });
}

/// With those panels, all four parts are A - C R, once the pivot's rows and columns are cleared.
/// A thread keeps a tile of the result in registers, and does 32 multiply-adds for each entry.
void update(const Space& space, const BlockStep& step) {
  constexpr int height = config::has_gpu ? 8 : 4;
  constexpr int width = 4;
  const int n = step.a.extent_int(0);
  const int across = n / width;
  device::parallel_for(
      "multigrid::update", range(space, n / height * across), KOKKOS_LAMBDA(int m) {
        const int top = m / across * height;
        const int left = m % across * (config::has_gpu ? 1 : width);
        const int apart = config::has_gpu ? across : 1;  // A tile's columns.
        Fixed<Fixed<double, width>, height> tile;
        for (int i = 0; i < height; ++i) {
          for (int j = 0; j < width; ++j) {
            const bool cleared = step.in_block(top) || step.in_block(left + j * apart);
            tile[i][j] = cleared ? 0 : step.a(top + i, left + j * apart);
          }
        }
        for (int k = 0; k < block; ++k) {
          for (int i = 0; i < height; ++i) {
            for (int j = 0; j < width; ++j)
              tile[i][j] -= step.column(k, top + i) * step.row(k, left + j * apart);
          }
        }
        for (int i = 0; i < height; ++i) {
          for (int j = 0; j < width; ++j) step.a(top + i, left + j * apart) = tile[i][j];
        }
      });
}

}  // namespace kernels

namespace {

int padded(int nodes) { return divide_up(nodes, dense_block) * dense_block; }

}  // namespace

void invert_in_place(const Space& space, const Vector& matrix, const ConstVector& diagonal,
                     Arena& arena) {
  const int n = static_cast<int>(diagonal.size());
  assert(n % dense_block == 0 && matrix.size() == diagonal.size() * n);
  const Vector inverse = arena.take<double>("multigrid::pivot_block", dense_block * dense_block);
  const Vector row = arena.take<double>("multigrid::block_row", dense_block * n);
  const Vector column = arena.take<double>("multigrid::block_column", dense_block * n);
  for (int p = 0; p < n; p += dense_block) {
    const kernels::BlockStep step{p,
                                  view(matrix, n),
                                  view(diagonal),
                                  view(inverse, dense_block),
                                  view(row, n),
                                  view(column, n)};
    kernels::invert_pivot_block(space, step);
    kernels::make_panels(space, step);
    kernels::update(space, step);
  }
}

Vector invert(const LevelMatrix& A, Arena& arena) {
  const device::Region region("multigrid::invert");
  const int n = padded(A.nodes);
  Vector matrix = arena.take<double>("multigrid::inverse", n * n);
  const Vector diagonal = arena.take<double>("multigrid::pivots", n);
  with_rows(A.edges, [&](const auto& rows) { kernels::to_dense(rows, A, matrix, diagonal); });
  invert_in_place(A.space, matrix, diagonal, arena);
  return matrix;
}

void apply_inverse(const ConstVector& inverse, const Level& level) {
  constexpr int batch = 4;
  const int n = level.A.nodes;
  const int part = padded(n) / batch;
  const auto a = view(inverse, padded(n));
  const auto D = view(level.diagonal);
  const auto y = view(level.y);
  const auto z = view(level.z);
  device::parallel_for(
      "multigrid::apply_inverse", teams(level.A.space, n, dense_row_team(limits())),
      KOKKOS_LAMBDA(const Team& team) {
        const int i = team.league_rank();
        double x = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, part),
            [&](int first, double& sum) {
              for (int m = 0; m < batch; ++m) {
                const int j = first + m * part;
                sum += j < n ? a(i, j) * (D(j) * y(j)) : 0;
              }
            },
            x);
        if (team.team_rank() == 0) z(i) = static_cast<float>(x);
      });
}

}  // namespace flow3d::multigrid
