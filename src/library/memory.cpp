#include "library/memory.hpp"

#include <fmt/format.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

#include "core/config.hpp"
#include "core/error.hpp"
#include "runtime/gpu.hpp"
#include "sparse/vector.hpp"

namespace flow3d::library {
namespace {

/// Probes the address with a system call, which returns EFAULT where a plain read would crash.
bool host_can_read(const void* address) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 || errno != EFAULT;
}

/// Describes where the address really is if that contradicts `memory`; otherwise empty.
std::string misplacement(const void* address, [[maybe_unused]] Memory memory) {
#if FLOW3D_HAS_CUDA
  const Residence residence = residence_of(address);
  if (residence == Residence::managed) return "";
  if (residence == Residence::other_gpu) {
    return "on another GPU than flow3d's; select that one before making the first solver";
  }
  if (residence == Residence::gpu) {
    return memory == Memory::device ? "" : "on the GPU; pass it with on_device";
  }
  if (memory == Memory::device) return "not on the GPU; pass a host array with on_host";
#endif
  if (host_can_read(address)) return "";
  return config::has_gpu
             ? "not in readable memory"
             : "not in memory that the host can read, and this flow3d is built for CPUs";
}

bool needs_copy(Memory memory) { return config::has_gpu && memory == Memory::host; }

}  // namespace

void check_memory(const char* name, const void* data, std::size_t bytes, Memory memory) {
  if (bytes == 0) return;
  if (data == nullptr) throw bad_input(fmt::format("{} is a null pointer", name));
  const char* said = memory == Memory::device ? "device" : "host";
  if (const std::string found = misplacement(data, memory); !found.empty()) {
    throw bad_input(fmt::format("{} is given as {} memory, but is {}", name, said, found));
  }
  if (!misplacement(static_cast<const char*>(data) + bytes - 1, memory).empty()) {
    throw bad_input(
        fmt::format("{} is given as {} bytes of {} memory, but ends sooner", name, bytes, said));
  }
}

void* Mirror::place_for(const void* data, std::size_t bytes, Memory memory) {
  if (!needs_copy(memory)) return const_cast<void*>(data);
  if (copy_.size() != bytes) copy_ = Array<std::byte>("library::copy", bytes);
  return copy_.data();
}

void* Mirror::read(const void* data, std::size_t bytes, Memory memory) {
  void* place = place_for(data, bytes, memory);
  if (needs_copy(memory)) device::copy_in(data, place, bytes);
  return place;
}

void Mirror::write_back(void* data, std::size_t bytes, Memory memory) const {
  if (needs_copy(memory)) device::copy_out(copy_.data(), data, bytes);
}

std::uint64_t checksum_of(const Space& space, Span<const double> values) {
  if (!needs_copy(values.memory))
    return flow3d::checksum_of(space, ConstVector::borrowed(values.data, values.size));
  std::uint64_t total = 0;
  for (std::size_t k = 0; k < values.size; ++k) total += checksum_term(values.data[k], k);
  return total;
}

}  // namespace flow3d::library
