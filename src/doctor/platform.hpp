#pragma once

// The machine that a program is judged for.

#include <cstddef>
#include <string>
#include <vector>

#include "doctor/code.hpp"

namespace flow3d::doctor {

struct Card {
  int capability = 0;
  std::string name;  ///< Empty for a card that is only supposed, as are the next two.
  std::string bus_address;
  std::size_t memory_bytes = 0;
  bool concurrent_managed_access = true;
};

/// Such as "NVIDIA H100 80GB HBM3 (9.0, 79 GiB, 0000:04:00.0)". The bus address identifies the card
/// on its node, whatever number CUDA_VISIBLE_DEVICES gives it.
std::string describe(const Card& card);

enum class DriverState { ready, no_driver, no_device, failed, not_asked };

std::string to_string(DriverState state);

struct Platform {
  DriverState state = DriverState::not_asked;
  std::string trouble;  ///< If the driver was asked and shows no card: why, and what to do.
  Loading loading;
  std::vector<Card> cards;  ///< In CUDA's order.
};

/// Asks NVIDIA's driver, if there is one. It needs no CUDA toolkit, and starts no context.
Platform this_platform();

/// Another machine, of which only these are known.
Platform supposed_platform(int capability, std::optional<CudaVersion> driver);

}  // namespace flow3d::doctor
