// The cycle's moves between levels whose nodes lie on different ranks.

#include "solvers/multigrid/sweeps.hpp"

namespace flow3d::multigrid {
namespace kernels {

struct RowsTimesVector {
  RowsTimesVector(const DeviceCsr& A, const Array<float>& vector)
      : offsets(view(A.offsets)),
        columns(view(A.columns)),
        values(view(A.values)),
        x(view(vector)) {}

  /// One lane's part of (A x)_i.
  KOKKOS_FUNCTION double operator()(int i, int lane, int lanes) const {
    double sum = 0;
    for (int k = offsets(i) + lane; k < offsets(i + 1); k += lanes)
      sum += values(k) * x(columns(k));
    return sum;
  }

  View<const int> offsets, columns;
  View<const double> values;
  View<const float> x;
};

/// use(i, the sum of part(i, lane, lanes) over the lanes). A GPU has several for each row, since
/// these rows are few and long.
template <class Part, class Use>
void sum_rows(const std::string& label, const Space& space, int rows, const Part& part,
              const Use& use) {
  if (!space.gpu_kernels) {
    return device::parallel_for(
        label, range(space, rows), KOKKOS_LAMBDA(int i) { use(i, part(i, 0, 1)); });
  }
  constexpr int lanes = 16;
  const TeamShape shape = streaming_team(limits(), lanes);
  device::parallel_for(
      label, teams(space, divide_up(rows, shape.threads), shape), KOKKOS_LAMBDA(const Team& team) {
        const int i = team.league_rank() * team.team_size() + team.team_rank();
        if (i >= rows) return;
        double total = 0;
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(team, lanes),
            [&](int lane, double& sum) { sum += part(i, lane, lanes); }, total);
        Kokkos::single(Kokkos::PerThread(team), [&] { use(i, total); });
      });
}

}  // namespace kernels

using namespace kernels;

Array<float> extend(const Space& space, const Array<float>& vector, const Ghosts& ghosts) {
  if (!ghosts.halo) return vector;
  const Halo& halo = *ghosts.halo;
  begin_exchange(space, halo, Stored{view(vector)}, ghosts.outgoing,
                 ghosts.extended.slice(halo.owned(), halo.ghosts().size()));
  const auto own = view(vector);
  const auto all = view(ghosts.extended);
  simd_for(
      "multigrid::extend", space, halo.owned(), KOKKOS_LAMBDA(int i) { all(i) = own(i); });
  halo.end();
  return ghosts.extended;
}

void transfer_down(const Level& fine, const Level& coarse) {
  const Transfer& transfer = fine.transfer.value();
  const RowsTimesVector b(transfer.restriction, extend(fine.A.space, fine.y, transfer.fine));
  const auto D = view(coarse.diagonal);
  const auto y = view(coarse.y);
  sum_rows(
      "multigrid::transfer_down", fine.A.space, coarse.A.nodes, b,
      KOKKOS_LAMBDA(int I, double b_I) { y(I) = static_cast<float>(b_I) / D(I); });
}

void transfer_up(const Level& fine, const Level& coarse, float weight, float keep) {
  const Transfer& transfer = fine.transfer.value();
  const RowsTimesVector smoothed(transfer.smoothing, transfer.fine.extended);
  const RowsTimesVector prolonged(transfer.prolongation,
                                  extend(fine.A.space, coarse.z, transfer.coarse));
  const auto z = view(fine.z);
  sum_rows(
      "multigrid::transfer_up", fine.A.space, fine.A.nodes,
      KOKKOS_LAMBDA(int i, int lane, int lanes) {
        return smoothed(i, lane, lanes) + weight * prolonged(i, lane, lanes);
      },
      KOKKOS_LAMBDA(int i, double sum) {
        z(i) = (keep == 0 ? 0 : keep * z(i)) + static_cast<float>(sum);
      });
}

}  // namespace flow3d::multigrid
