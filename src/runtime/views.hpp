#pragma once

// For files with kernels. Including this sends a file through the device compiler.

#include <Kokkos_Core.hpp>

#include "runtime/array.hpp"
#include "runtime/kokkos_compat.hpp"
#include "runtime/launch.hpp"

namespace flow3d {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecutionSpace::memory_space;
using Device = Kokkos::Device<ExecutionSpace, MemorySpace>;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
using Range = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<int>>;

template <class T>
using View = Kokkos::View<T*, Kokkos::LayoutLeft, Device, Unmanaged>;

template <class T>
View<T> view(const Array<T>& array) {
  return View<T>(array.data(), array.size());
}

/// One iteration for each element.
template <class T>
Range over(const Array<T>& array) {
  return {0, static_cast<int>(array.size())};
}

}  // namespace flow3d
