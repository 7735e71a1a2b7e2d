#pragma once

// For files with kernels: sums over many rows, in an order that never varies. The rows are summed
// tile by tile, since a single parallel_reduce would start too few threads to keep a GPU's memory
// busy.

#include <numeric>

#include "runtime/collective.hpp"
#include "runtime/simd.hpp"

namespace flow3d {

/// Several sums that one loop forms together.
template <int N>
struct Sums : Fixed<double, N> {
  KOKKOS_FUNCTION Sums() : Fixed<double, N>{} {}

  KOKKOS_FUNCTION Sums& operator+=(const Sums& other) {
    for (int k = 0; k < N; ++k) this->values[k] += other.values[k];
    return *this;
  }

  /// For Kokkos 3.
  KOKKOS_FUNCTION void operator+=(const volatile Sums& other) volatile {
    for (int k = 0; k < N; ++k) this->values[k] = this->values[k] + other.values[k];
  }
};

}  // namespace flow3d

template <int N>
struct Kokkos::reduction_identity<flow3d::Sums<N>> {
  static KOKKOS_FUNCTION flow3d::Sums<N> sum() { return {}; }
};

namespace flow3d {

inline constexpr int tile_size = 1024;

inline int count_tiles(std::size_t count) { return divide_up(static_cast<int>(count), tile_size); }

/// For each tile of the indices from 0 up to count, the sums that add(i, sums) adds to.
template <int N, class Add>
void sum_into_tiles(const std::string& label, const Space& space, int count,
                    const Array<Sums<N>>& tiles, const Add& add) {
  constexpr int tile = tile_size;
  const auto partial = view(tiles);
#if FLOW3D_HAS_GPU
  device::parallel_for(
      label, teams(space, count_tiles(count), streaming_team(limits())),
      KOKKOS_LAMBDA(const Team& team) {
        const int first = team.league_rank() * tile;
        const int end = count - first < tile ? count : first + tile;
        Sums<N> sums;
        Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, first, end), add, sums);
        if (team.team_rank() == 0) partial(team.league_rank()) = sums;
      });
#else
  // Each lane of a vector has sums of its own.
  for_each_block(label, space, count, tile, [=](int first, int end) {
    constexpr int lanes = 32;
    Fixed<Fixed<double, lanes>, N> in_lane{};
    for (int start = first; start < end; start += lanes) {
      const int used = std::min(lanes, end - start);
      FLOW3D_INDEPENDENT for (int m = 0; m < used; ++m) {
        Sums<N> sums;
        for (int k = 0; k < N; ++k) sums[k] = in_lane[k][m];
        add(start + m, sums);
        for (int k = 0; k < N; ++k) in_lane[k][m] = sums[k];
      }
    }
    for (int k = 0; k < N; ++k)
      partial(first / tile)[k] = std::accumulate(in_lane[k].values, in_lane[k].values + lanes, 0.0);
  });
#endif
}

template <int N, class Add>
Array<Sums<N>> sum_by_tiles(const std::string& label, const Space& space, int count, Arena& arena,
                            const Add& add) {
  Array<Sums<N>> tiles = arena.take<Sums<N>>("sums::tiles", count_tiles(count));
  sum_into_tiles(label, space, count, tiles, add);
  return tiles;
}

/// This rank's totals, on the host.
template <int N>
Sums<N> total_of(const Space& space, const Array<Sums<N>>& tiles) {
  const auto partial = view(tiles);
  Sums<N> total;
  device::parallel_reduce(
      "sums::total", range(space, tiles.size()),
      KOKKOS_LAMBDA(int t, Sums<N>& sums) { sums += partial(t); }, total);
  return total;
}

template <int N, class Add>
Sums<N> sum_over(const std::string& label, const Space& space, int count, Arena& arena,
                 const Add& add) {
  return total_of(space, sum_by_tiles<N>(label, space, count, arena, add));
}

/// The totals of all ranks, on the host. Collective.
template <int N, class Add>
Sums<N> sum_over_ranks(const std::string& label, const Space& space, MPI_Comm comm, int count,
                       Arena& arena, const Add& add) {
  Sums<N> total = sum_over<N>(label, space, count, arena, add);
  MPI_Allreduce(MPI_IN_PLACE, total.values, N, MPI_DOUBLE, MPI_SUM, comm);
  return total;
}

/// Calls use(the totals of all ranks) on the device. With one rank, the host does not wait.
/// Collective.
template <int N, class Use>
void use_total(const std::string& label, const Space& space, MPI_Comm comm, Array<Sums<N>> tiles,
               const Use& use) {
  Sums<N> known;
  if (size_of(comm) > 1) {
    known = total_of(space, std::exchange(tiles, {}));
    MPI_Allreduce(MPI_IN_PLACE, known.values, N, MPI_DOUBLE, MPI_SUM, comm);
  }
  const auto partial = view(tiles);
  device::parallel_for(
      label, teams<BoundedTeams<total_registers>>(space, 1, total_team(tiles.size(), limits())),
      KOKKOS_LAMBDA(const Team& team) {
        Sums<N> total;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, partial.extent_int(0)),
            [&](int t, Sums<N>& sums) { sums += partial(t); }, total);
        if (team.team_rank() == 0) use(total += known);
      });
}

}  // namespace flow3d
