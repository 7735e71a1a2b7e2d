#pragma once

// For files with kernels. A GPU that refuses a launch only notes an error, which Kokkos does not
// read. These are Kokkos' three patterns with that check, and the test `layers` allows no others.

#include <Kokkos_Core.hpp>

#include <string>
#include <utility>

#include "runtime/device.hpp"

namespace flow3d::device {

/// Runs something that launches kernels, such as a call of Kokkos Kernels.
template <class Launch>
void checked(const std::string& label, const Launch& launch) {
  forget_refusals();
  launch();
  check_launches(label);
}

template <class... Arguments>
void parallel_for(const std::string& label, const Arguments&... arguments) {
  checked(label, [&] { Kokkos::parallel_for(label, arguments...); });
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

}  // namespace flow3d::device
