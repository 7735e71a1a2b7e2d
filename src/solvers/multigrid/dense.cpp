#include "solvers/multigrid/dense.hpp"

#include "solvers/multigrid/rows.hpp"

namespace flow3d::multigrid {
namespace kernels {

template <class Rows>
void spread(const Rows& rows, const Network& A, const Vector& matrix, const Vector& diagonal) {
  const int n = static_cast<int>(diagonal.size());
  const float* leak = A.leak.data();
  const int border_rows = static_cast<int>(A.border.rows.size());
  const int* border_row = A.border.rows.data();
  const int* offsets = A.border.offsets.data();
  const int* columns = A.border.columns.data();
  const float* t = A.border.t.data();
  double* a = matrix.data();
  double* d = diagonal.data();
  fill(matrix, 0);
  fill(diagonal, 0);
  for_each(
      "multigrid::spread", A.nodes, KOKKOS_LAMBDA(int i) {
        double sum = leak[i];
        const auto add = [&](Edge edge) {
          a[i * n + edge.to] -= edge.t;
          sum += edge.t;
        };
        const auto row = rows[i];
        for (int k = 0; k < row.length; ++k) add(row[k]);
        for (int r = 0; r < border_rows; ++r) {
          if (border_row[r] != i) continue;
          for (int k = offsets[r]; k < offsets[r + 1]; ++k) add({columns[k], t[k]});
        }
        a[i * n + i] = d[i] = sum;
      });
}

}  // namespace kernels

namespace {

int padded(int nodes) { return divide_up(nodes, dense_block) * dense_block; }

}  // namespace

Vector invert(const Network& A, Arena& arena) {
  const int n = padded(A.nodes);
  Vector matrix = arena.take<double>(n * n);
  const Vector diagonal = arena.take<double>(n);
  with_rows(A.edges, [&](auto rows) { kernels::spread(rows, A, matrix, diagonal); });
  invert_in_place(matrix, diagonal, arena);
  return matrix;
}

void apply_inverse(const ConstVector& inverse, const Level& level) {
  const int n = level.A.nodes;
  const double* a = inverse.data();
  const float* D = level.diagonal.data();
  const float* y = level.y.data();
  float* z = level.z.data();
  const int stride = padded(n);
  device::parallel_for(
      "multigrid::apply_inverse", teams(n, dense_row_team(limits())),
      KOKKOS_LAMBDA(const Team& team) {
        constexpr int batch = 4;
        const int i = team.league_rank();
        const int part = stride / batch;
        double x = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, part),
            [&](int first, double& sum) {
              for (int m = 0; m < batch; ++m) {
                const int j = first + m * part;
                sum += j < n ? a[i * stride + j] * (D[j] * y[j]) : 0;
              }
            },
            x);
        if (team.team_rank() == 0) z[i] = static_cast<float>(x);
      });
}

}  // namespace flow3d::multigrid
