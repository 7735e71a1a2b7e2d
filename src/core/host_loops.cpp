#include "core/host_loops.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <memory>

namespace flow3d {
namespace {

constexpr std::size_t shortest_stretch = 20'000;
constexpr std::size_t page = 4096;
constexpr std::size_t large_page = 1U << 21U;

std::size_t threads = 1;

}  // namespace

void set_host_threads(int count) { threads = count; }

void in_chunks(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t chunks = std::clamp<std::size_t>(count / shortest_stretch, 1, threads);
  std::vector<std::future<void>> others;
  for (std::size_t k = 1; k < chunks; ++k) {
    others.push_back(
        std::async(std::launch::async, work, count * k / chunks, count * (k + 1) / chunks));
  }
  work(0, count / chunks);
  for (std::future<void>& other : others) other.get();
}

double installed_memory() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

void provide_pages(void* memory, std::size_t bytes) {
  if (std::align(large_page, large_page, memory, bytes) == nullptr) return;
  madvise(memory, bytes, MADV_HUGEPAGE);
  in_chunks(bytes, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; at += page) static_cast<volatile char*>(memory)[at] = 0;
  });
}

}  // namespace flow3d
