#include "runtime/arena.hpp"

#include <algorithm>

namespace flow3d {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t smallest_chunk = 1U << 20U;

/// A chunk is this much larger than its first array, so that the next matrix's fits there too.
constexpr std::size_t headroom_divisor = 32;

void open_hole(std::map<std::size_t, std::size_t>& holes, std::size_t begin, std::size_t end) {
  if (const auto next = holes.extract(end)) end = next.mapped();
  const auto later = holes.lower_bound(begin);
  const bool joins_earlier = later != holes.begin() && std::prev(later)->second == begin;
  holes[joins_earlier ? std::prev(later)->first : begin] = end;
}

}  // namespace

std::shared_ptr<void> Arena::take_bytes(const char* label, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  bytes = (bytes + alignment - 1) / alignment * alignment;
  for (std::size_t c = 0;; ++c) {
    if (c == chunks_.size()) {
      const std::size_t size = std::max(bytes + bytes / headroom_divisor, smallest_chunk);
      chunks_.push_back({device::allocate(label, size), {{0, size}}});
    }
    auto& [memory, holes] = chunks_[c];
    const auto fit = std::find_if(holes.begin(), holes.end(),
                                  [&](auto hole) { return hole.first + bytes <= hole.second; });
    if (fit == holes.end()) continue;

    const std::size_t begin = fit->first;
    const std::size_t end = begin + bytes;
    if (end < fit->second) holes[end] = fit->second;
    holes.erase(fit);
    return {static_cast<char*>(memory.get()) + begin,
            [this, c, begin, end](void* /*memory*/) { open_hole(chunks_[c].holes, begin, end); }};
  }
}

}  // namespace flow3d
