#pragma once

#include <map>

#include "runtime/array.hpp"

namespace flow3d {

/// A first-fit pool of device memory for temporary arrays, since a device allocation takes longer
/// than most kernels. A repeated sequence of requests gets the same addresses, and allocates
/// nothing.
///
/// An arena serves one execution space. Its kernels run in order, so an array may be dropped while
/// one that uses it is still queued.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// The elements are left uninitialised. The array must not outlive the arena. A new chunk of
  /// memory gets the label of the array that needs it.
  template <class T>
  Array<T> take(const char* label, std::size_t size) {
    return {take_bytes(label, size * sizeof(T)), size};
  }

  template <class T>
  Array<T> take_copy(const char* label, const std::vector<T>& host) {
    Array<T> array = take<T>(label, host.size());
    copy_in(host, array);
    return array;
  }

 private:
  struct Chunk {
    std::shared_ptr<void> memory;
    std::map<std::size_t, std::size_t> holes;  ///< From the first byte of each to its end.
  };

  std::shared_ptr<void> take_bytes(const char* label, std::size_t bytes);

  std::vector<Chunk> chunks_;
};

}  // namespace flow3d
