#include "solvers/hypre/pool.hpp"

#include <utility>

#include "core/error.hpp"
#include "runtime/device.hpp"

namespace flow3d::hypre {
namespace {

/// Rounds up by at most an eighth, so that the next matrix's slightly different sizes fit too.
std::size_t size_class(std::size_t bytes) {
  std::size_t step = 512;
  while (16 * step < bytes) step *= 2;
  return (bytes + step - 1) / step * step;
}

}  // namespace

void* Pool::allocate(std::size_t bytes) {
  Block block{nullptr, size_class(bytes), true};
  if (const auto fit = idle_.lower_bound(block.bytes);
      fit != idle_.end() && fit->first <= 2 * block.bytes) {
    block = {std::move(fit->second.memory), fit->first, true};
    idle_.erase(fit);
  } else {
    try {
      block.memory = device::allocate("hypre", block.bytes);
    } catch (const Error&) {
      idle_.clear();
      block.memory = device::allocate("hypre", block.bytes);
    }
  }
  void* memory = block.memory.get();
  lent_.emplace(memory, std::move(block));
  return memory;
}

void Pool::release(void* memory) {
  if (auto lent = lent_.extract(memory))
    idle_.emplace(lent.mapped().bytes, std::move(lent.mapped()));
}

void Pool::trim() {
  for (auto block = idle_.begin(); block != idle_.end();) {
    block = std::exchange(block->second.recent, false) ? std::next(block) : idle_.erase(block);
  }
}

std::size_t Pool::idle_bytes() const {
  std::size_t total = 0;
  for (const auto& block : idle_) total += block.first;
  return total;
}

}  // namespace flow3d::hypre
