#pragma once

// For files with kernels: arrays as Kokkos views, execution policies, and checked launches.
// Including this sends a file through the device compiler.

#include <Kokkos_Core.hpp>

#include <cassert>
#include <string>
#include <utility>

#include "core/types.hpp"
#include "runtime/arena.hpp"
#include "runtime/kokkos_compat.hpp"
#include "runtime/limits.hpp"

namespace flow3d {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecutionSpace::memory_space;
using Device = Kokkos::Device<ExecutionSpace, MemorySpace>;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;

// The Array owns the memory and its label, so a view counts no references.
template <class T>
using View = Kokkos::View<T*, Kokkos::LayoutLeft, Device, Unmanaged>;
template <class T>
using View2D = Kokkos::View<T**, Kokkos::LayoutRight, Device, Unmanaged>;
template <class DataType>
using ScratchView =
    Kokkos::View<DataType, Kokkos::LayoutRight, ExecutionSpace::scratch_memory_space, Unmanaged>;

template <class T>
View<T> view(const Array<T>& array) {
  return View<T>(array.data(), array.size());
}

/// Views the array as a row-major table with rows of this width.
template <class T>
View2D<T> view(const Array<T>& array, int width) {
  return View2D<T>(array.data(), width > 0 ? array.size() / width : 0, width);
}

inline ExecutionSpace instance(const Space& space) {
  const auto* own = static_cast<const ExecutionSpace*>(space.instance());
  return own != nullptr ? *own : ExecutionSpace();
}

/// Passes a functor as the kernel's argument. Without this hint, one of over 512 bytes is first
/// copied to constant memory, which waits for the kernel before it.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

using Range = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<int>, LightWeight>;
using Teams = Kokkos::TeamPolicy<ExecutionSpace, LightWeight>;
using Team = Teams::member_type;

/// A team policy whose launch bounds limit each thread to this many registers: one team of the
/// largest size must fit in a multiprocessor's 65,536. Bounds of several small teams would do the
/// same, but Kokkos then also checks them against the shared memory.
template <int registers>
using BoundedTeams =
    Kokkos::TeamPolicy<ExecutionSpace, LightWeight, Kokkos::LaunchBounds<65536 / registers, 1>>;

/// The indices from 0 up to count.
inline Range range(const Space& space, std::size_t count) {
  return {instance(space), 0, static_cast<int>(count)};
}

template <class Policy = Teams>
Policy teams(const Space& space, int count, const TeamShape& shape) {
  Policy policy(instance(space), count, shape.threads, shape.lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(shape.scratch_bytes));
  return policy;
}

// A GPU that refuses a launch only notes an error, which Kokkos does not read. These are Kokkos'
// three patterns with that check, and the test `layers` allows no others.
namespace device {

/// Runs something that launches kernels.
template <class Launch>
void checked(const std::string& label, const Launch& launch) {
  clear_launch_error();
  launch();
  check_launches(label);
}

template <class Policy, class Body>
void parallel_for(const std::string& label, const Policy& policy, const Body& body) {
  checked(label, [&] { Kokkos::parallel_for(label, policy, body); });
}

template <class Policy, class Body, class Result>
void parallel_reduce(const std::string& label, const Policy& policy, const Body& body,
                     Result&& result) {
  checked(label,
          [&] { Kokkos::parallel_reduce(label, policy, body, std::forward<Result>(result)); });
}

template <class Policy, class Body, class... Total>
void parallel_scan(const std::string& label, const Policy& policy, const Body& body,
                   Total&... total) {
  checked(label, [&] { Kokkos::parallel_scan(label, policy, body, total...); });
}

}  // namespace device

/// Calls a Kokkos Kernels function as call(instance), or as call() in releases that take none.
template <class Call>
void call_library(const std::string& label, const Space& space, const Call& call) {
  device::checked(label, [&] { compat::on(instance(space), call); });
}

FLOW3D_PORTABLE int divide_up(int count, int size) { return (count + size - 1) / size; }

/// Binary search for the first i in [begin, end) with !before(i), like std::partition_point.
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
int first_where(const std::string& label, const Space& space, int count, const Holds& holds) {
  int first = count;
  device::parallel_reduce(
      label, range(space, count),
      KOKKOS_LAMBDA(int i, int& least) {
        if (i < least && holds(i)) least = i;
      },
      Kokkos::Min<int>(first));
  return first < count ? first : count;
}

}  // namespace flow3d
