#pragma once

// The limits of four compute capabilities, from NVIDIA's programming guide.

#include <array>

namespace flow3d::test {

struct Card {
  int capability;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
  int shared_bytes_per_multiprocessor;
  int double_slowdown;

  static constexpr int threads_per_block = 1024;
  static constexpr int registers_per_block = 65536;
  static constexpr int shared_bytes_per_block = 49152;
};

inline constexpr std::array<Card, 4> cards{{{75, 1024, 16, 65536, 32},
                                            {86, 1536, 16, 102400, 64},
                                            {90, 2048, 32, 233472, 2},
                                            {120, 1536, 24, 102400, 64}}};

}  // namespace flow3d::test
