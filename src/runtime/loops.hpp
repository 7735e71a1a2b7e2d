#pragma once

// For files with kernels: the loops that the fast paths are made of.

#include <string>

#include "core/config.hpp"
#include "core/types.hpp"
#include "runtime/arena.hpp"
#include "runtime/limits.hpp"
#include "runtime/views.hpp"

/// Before a loop on the host: its iterations do not depend on each other.
#ifdef __clang__
#define FLOW3D_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define FLOW3D_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace flow3d {

using Teams = Kokkos::TeamPolicy<ExecutionSpace>;
using Team = Teams::member_type;

template <class Policy = Teams>
Policy teams(int count, const TeamShape& shape) {
  Policy policy(count, shape.threads, shape.lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(shape.scratch_bytes));
  return policy;
}

/// Launch bounds under which the compiler keeps to so many registers for each thread: a team of the
/// largest size must find room in the 65,536 of a multiprocessor. Bounds that ask for several small
/// teams would do the same, but Kokkos holds those against the shared memory too.
template <int registers>
using BoundedTeams = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<65536 / registers, 1>>;

FLOW3D_PORTABLE int divide_up(int count, int size) { return (count + size - 1) / size; }

/// Unlike std::max this can be used in a kernel, and unlike std::fmax it is no call on a CPU.
template <class T>
FLOW3D_PORTABLE T at_least(T value, T least) {
  return value > least ? value : least;
}

/// body(i) for i from 0 up to count, in any order.
template <class Body>
void for_each(const std::string& label, int count, const Body& body) {
  device::parallel_for(label, Range(0, count), body);
}

/// The first i from `begin` up to `end` that is not before(i), given that those come first.
template <class Before>
KOKKOS_INLINE_FUNCTION int partition_point(int begin, int end, const Before& before) {
  while (begin < end) {
    const int middle = begin + (end - begin) / 2;
    if (before(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

/// The least i for which holds(i), or else the count.
template <class Holds>
int first_where(const std::string& label, int count, const Holds& holds) {
  int first = count;
  device::parallel_reduce(
      label, Range(0, count),
      KOKKOS_LAMBDA(int i, int& least) {
        if (i < least && holds(i)) least = i;
      },
      Kokkos::Min<int>(first));
  return first < count ? first : count;
}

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

/// The sums that add(i, sums) adds to, over i from 0 up to count, in an order that never varies.
/// A single parallel_reduce would start too few threads to keep a GPU's memory busy.
template <int N, class Add>
Sums<N> sum_over(const std::string& label, int count, Arena& arena, const Add& add) {
  constexpr int tile = 1024;
  const int tiles = divide_up(count, tile);
  const Array<Sums<N>> partial_sums = arena.take<Sums<N>>(tiles);
  Sums<N>* partial = partial_sums.data();
  device::parallel_for(
      label, teams(tiles, streaming_team(limits())), KOKKOS_LAMBDA(const Team& team) {
        const int first = team.league_rank() * tile;
        const int end = count - first < tile ? count : first + tile;
        Sums<N> sums;
        Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, first, end), add, sums);
        if (team.team_rank() == 0) partial[team.league_rank()] = sums;
      });

  Sums<N> total;
  device::parallel_reduce(
      "sum_over::tiles", Range(0, tiles),
      KOKKOS_LAMBDA(int t, Sums<N>& sums) { sums += partial[t]; }, total);
  return total;
}

}  // namespace flow3d

template <int N>
struct Kokkos::reduction_identity<flow3d::Sums<N>> {
  static KOKKOS_FUNCTION flow3d::Sums<N> sum() { return {}; }
};
