#pragma once

#include <map>

#include "runtime/array.hpp"

namespace flow3d {

/// Device memory for arrays that come and go. Asking the device takes longer than most kernels, so
/// an array's memory returns here, and the next is cut from the first hole that fits it. The same
/// requests thus find the same places again, and allocate nothing.
///
/// Kernels run in order, so an array may be dropped while one that uses it is still queued.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// The elements are left uninitialised. The array must not outlive the arena.
  template <class T>
  Array<T> take(std::size_t size) {
    return {take_bytes(size * sizeof(T)), size};
  }

  template <class T>
  Array<T> take_copy(const std::vector<T>& host) {
    Array<T> array = take<T>(host.size());
    copy_in(host, array);
    return array;
  }

 private:
  struct Chunk {
    std::shared_ptr<void> memory;
    std::map<std::size_t, std::size_t> holes;  ///< From the first byte of each to its end.
  };

  std::shared_ptr<void> take_bytes(std::size_t bytes);

  std::vector<Chunk> chunks_;
};

}  // namespace flow3d
