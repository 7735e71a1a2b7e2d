#pragma once

// Everything that Kokkos and Kokkos Kernels 3.4 spell differently from today's releases.

#include <Kokkos_Core.hpp>

namespace flow3d::compat {

inline void initialize(int gpu) {
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(gpu).set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.device_id = gpu;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

inline bool is_finalized() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;  // These releases can be initialised again.
#endif
}

/// call(space) or call(), for a function of Kokkos Kernels. Before release 4.2 not all of those
/// take an instance, and then they run on the default one.
template <class Call>
auto on([[maybe_unused]] const Kokkos::DefaultExecutionSpace& space, const Call& call) {
#if KOKKOS_VERSION >= 40200
  return call(space);
#else
  return call();
#endif
}

}  // namespace flow3d::compat
