#include "runtime/collective.hpp"
#include "solvers/multigrid/border_kernels.hpp"
#include "solvers/multigrid/level.hpp"
#include "solvers/multigrid/outflow.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// Small enough that the old smoother still converges, and the old coarse levels do not overshoot.
constexpr float most_drift = 0.05F;

template <class Rows>
struct Diagonal {
  Outflow<float, Rows> A;

  KOKKOS_FUNCTION float operator()(int i) const {
    const float border = A.across != nullptr ? static_cast<float>(A.across[i]) : 0;
    const float d =
        at_least(A.leak[i], 0.0F) + 2 / over_relaxation * (border + conductance_of(A.rows, i));
    return d > 0 ? d : 1;  // A closed compartment that has shrunk to one node.
  }
};

template <class Rows>
void find_diagonal(const Rows& rows, const Level& level) {
  const Diagonal<Rows> diagonal{{rows, level.A}};
  float* D = level.diagonal.data();
  for_each(
      "multigrid::find_diagonal", level.A.nodes, KOKKOS_LAMBDA(int i) { D[i] = diagonal(i); });
}

template <class Rows>
double count_drifted(const Rows& rows, const Level& level, Arena& arena) {
  const Diagonal<Rows> diagonal{{rows, level.A}};
  const float* D = level.diagonal.data();
  return sum_over<1>(
      "multigrid::count_drifted", level.A.nodes, arena, KOKKOS_LAMBDA(int i, Sums<1>& count) {
        count[0] += std::fabs(diagonal(i) - D[i]) <= most_drift * D[i] ? 0 : 1;
      })[0];
}

}  // namespace kernels

void find_diagonal(const Level& level) {
  sum_conductances(level.A.border);
  with_rows(level.A.edges, [&](auto rows) { kernels::find_diagonal(rows, level); });
}

bool has_drifted(const Level& level, Arena& arena) {
  sum_conductances(level.A.border);
  const double drifted = with_rows(
      level.A.edges, [&](auto rows) { return kernels::count_drifted(rows, level, arena); });
  return global_sum(level.A.distribution().comm, drifted) > 0;
}

}  // namespace flow3d::multigrid
