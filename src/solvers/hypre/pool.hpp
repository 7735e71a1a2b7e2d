#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <unordered_map>

namespace flow3d::hypre {

/// Keeps released device memory for the next request. A BoomerAMG setup makes many
/// allocations, and the driver waits for the whole GPU at each.
///
/// A block is handed out again at once, which is safe because hypre works on a single stream.
class Pool {
 public:
  void* allocate(std::size_t bytes);
  void release(void* memory);

  /// Frees what has lain unused since the previous call, so that memory stays flat over a run.
  void trim();

  std::size_t idle_bytes() const;

 private:
  struct Block {
    std::shared_ptr<void> memory;
    std::size_t bytes;
    bool recent;
  };

  std::multimap<std::size_t, Block> idle_;
  std::unordered_map<void*, Block> lent_;
};

}  // namespace flow3d::hypre
