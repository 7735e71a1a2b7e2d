#pragma once

// Start-up's loops over cells, which run on the host even in a GPU build, and without Kokkos.

#include <cstddef>
#include <functional>
#include <vector>

namespace flow3d {

/// One, until this is called.
void set_host_threads(int count);

/// work(begin, end) for chunks that together cover 0 up to count, side by side. If several
/// throw, the error is that of the first chunk.
void in_chunks(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

/// body(i) for i from 0 up to count, in any order.
template <class Body>
void for_each_on_host(std::size_t count, const Body& body) {
  in_chunks(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

/// This node's, in bytes.
double installed_memory();

/// Has the system provide these pages now, large ones if it can, and on all threads.
void provide_pages(void* memory, std::size_t bytes);

/// Zeros. Left to itself, the system takes longer to provide a large vector than any loop to fill
/// it.
template <class T>
std::vector<T> large_vector(std::size_t size) {
  std::vector<T> items;
  items.reserve(size);
  provide_pages(items.data(), size * sizeof(T));
  items.resize(size);
  return items;
}

}  // namespace flow3d
