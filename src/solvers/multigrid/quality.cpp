// The test of A. Napov and Y. Notay (SIAM J. Sci. Comput. 34, 2012). Over an aggregate's members,
// let L be the matrix of their positive conductances among themselves and their positive row sums,
// and d their diagonals. The aggregate adds no more than k to the two-grid condition number if
//
//     k L - diag(d) + d d^T / sum(d)
//
// is positive semidefinite. That is again a network, with the conductances k t_ij - d_i d_j /
// sum(d). It fails for a line of eight, and for two blocks that a thin neck joins.

#include "solvers/multigrid/coarsening.hpp"
#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// k. A smaller one saves iterations, but makes the coarse levels larger.
constexpr float largest_condition = 10;

/// Members that do not exist are -1.
using Members = Fixed<int, usual_width>;

struct SmallNetwork {
  Fixed<Fixed<float, usual_width>, usual_width> t{};  ///< Below the diagonal.
  Fixed<float, usual_width> row_sum{};

  /// Eliminates all nodes but the first, whose pivot is 0 if nothing leaks.
  KOKKOS_FORCEINLINE_FUNCTION bool has_positive_pivots(const Members& members) {
    bool positive = true;
    FLOW3D_UNROLL for (int k = usual_width - 1; k > 0; --k) {
      float pivot = row_sum[k];
      FLOW3D_UNROLL for (int m = 0; m < k; ++m) pivot += t[k][m];
      positive = positive && (pivot > 0 || members[k] < 0);
      const float inverse = pivot > 0 ? 1 / pivot : 0;
      FLOW3D_UNROLL for (int m = 0; m < k; ++m) {
        const float share = t[k][m] * inverse;
        row_sum[m] += share * row_sum[k];
        FLOW3D_UNROLL for (int n = 0; n < m; ++n) t[m][n] += share * t[k][n];
      }
    }
    return positive;
  }
};

template <class Rows>
struct PartPoorMates {
  Rows rows;
  View<const float> row_sum;
  View<const NodeWeight> weights;
  View2D<const int> halves;
  View<int> mates;

  KOKKOS_FORCEINLINE_FUNCTION SmallNetwork network_of(const Members& members) const {
    Fixed<float, usual_width> d;
    float total = 0;
    for (int m = 0; m < usual_width; ++m)
      total += d[m] = members[m] < 0 ? 0 : weights(members[m]).diagonal;

    SmallNetwork network;
    FLOW3D_UNROLL for (int m = 0; m < usual_width; ++m) {
      if (members[m] < 0) continue;
      network.row_sum[m] = largest_condition * at_least(row_sum(members[m]), 0.0F);
      FLOW3D_UNROLL for (int n = 0; n < m; ++n) network.t[m][n] = -d[m] / total * d[n];
      if (m == 0) continue;
      for_each_edge(
          rows, members[m], [](int j) { return j; },
          [&](Edge edge, int j) {
            const float t = largest_condition * at_least(edge.t, 0.0F);
            FLOW3D_UNROLL for (int n = 0; n < m; ++n) network.t[m][n] += j == members[n] ? t : 0;
          });
    }
    return network;
  }

  KOKKOS_FUNCTION void operator()(int I) const {
    constexpr int half = usual_width / 2;
    const int J = mates(I);  // If the thread of a lesser J has just changed it, it is still less.
    if (J < I) return;
    Members members;
    for (int m = 0; m < usual_width; ++m) members[m] = halves(m < half ? I : J, m % half);
    if (!network_of(members).has_positive_pivots(members)) mates(I) = mates(J) = -1;
  }
};

}  // namespace kernels

void part_poor_mates(const Space& space, const Edges& edges, const Array<float>& row_sum,
                     const Array<const NodeWeight>& weights, const Aggregates& halves,
                     const Array<int>& mates) {
  with_rows(edges, [&](const auto& rows) {
    device::parallel_for(
        "multigrid::part_poor_mates", range(space, mates.size()),
        kernels::PartPoorMates<std::decay_t<decltype(rows)>>{
            rows, view(row_sum), view(weights), view(halves.members, halves.width), view(mates)});
  });
}

}  // namespace flow3d::multigrid
