#pragma once

// The caller's arrays, as device memory.

#include <flow3d/solver.hpp>

#include <cstdint>

#include "runtime/array.hpp"

namespace flow3d::library {

/// Throws unless the array is where it is said to be. `name` is the caller's for it.
void check_memory(const char* name, const void* data, std::size_t bytes, Memory memory);

/// Stands for one of the caller's arrays on the device: it is that array if it can be, and
/// otherwise a copy, whose memory serves again for the next array of that size.
class Mirror {
 public:
  /// Returns the device address that stands for the array, without copying its contents.
  void* place_for(const void* data, std::size_t bytes, Memory memory);

  /// Like place_for, but also copies a host array's contents to the device.
  void* read(const void* data, std::size_t bytes, Memory memory);

  void write_back(void* data, std::size_t bytes, Memory memory) const;

 private:
  Array<std::byte> copy_;
};

/// A checksum of the values, computed wherever they reside. It shows whether the matrix has
/// changed.
std::uint64_t checksum_of(const Space& space, Span<const double> values);

}  // namespace flow3d::library
