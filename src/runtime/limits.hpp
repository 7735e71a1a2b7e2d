#pragma once

// What the device allows a team of threads. Every team kernel takes its size from here.

#include <algorithm>
#include <limits>

namespace flow3d {

/// The defaults are a CPU's, where a team is one thread.
struct Limits {
  int threads_per_team = 1;
  int registers_per_team = std::numeric_limits<int>::max();
  int shared_bytes_per_team = std::numeric_limits<int>::max();
  int double_slowdown = 2;  ///< The rate of single-precision arithmetic over that of double.
};

/// The limits of this rank's device. Needs a Runtime.
const Limits& limits();

/// The compiler may give each thread this many registers, unless the kernel has launch bounds.
inline constexpr int unbounded_registers = 256;

struct TeamShape {
  int threads = 1;
  int scratch_bytes = 0;  ///< Of the whole team; a multiple of 8.
  int lanes = 1;          ///< Vector lanes for each thread.
  int registers = unbounded_registers;
};

/// A team of the wanted size, or as near below it as the device allows.
inline TeamShape team_of(int wanted, const Limits& device, int registers = unbounded_registers) {
  return {std::min({wanted, device.threads_per_team, device.registers_per_team / registers}), 0, 1,
          registers};
}

/// For a kernel that streams through memory, with so many vector lanes for each thread.
inline TeamShape streaming_team(const Limits& device, int lanes = 1) {
  return {std::max(team_of(256, device).threads / lanes, 1), 0, lanes};
}

inline constexpr int terms_per_thread = 8;

/// For the sparse product, which holds that many doubles for each thread in shared memory.
inline TeamShape product_team(const Limits& device) {
  TeamShape shape = team_of(128, device);
  shape.scratch_bytes = shape.threads * terms_per_thread * static_cast<int>(sizeof(double));
  return shape;
}

inline constexpr int total_registers = 64;

/// For one team that adds up so many partial sums.
inline TeamShape total_team(std::size_t sums, const Limits& device) {
  return team_of(sums > 2048 ? 1024 : 256, device, total_registers);
}

/// The shared memory that is left once Kokkos has taken a double for each thread, and a little
/// more.
inline int scratch_room(int threads, const Limits& device) {
  return device.shared_bytes_per_team - threads * static_cast<int>(sizeof(double)) - 1024;
}

}  // namespace flow3d
