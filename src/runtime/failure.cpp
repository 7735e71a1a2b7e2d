#include "runtime/failure.hpp"

#include <fmt/format.h>

#include "core/config.hpp"
#include "runtime/device.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {
namespace {

Error out_of_host_memory(const std::string& request) {
  return {ExitStatus::machine,
          fmt::format("out of host memory in {}: {}. Spread the problem over more nodes, or raise "
                      "the job's limit on memory",
                      device::phase_name(), request)};
}

}  // namespace

Error out_of_device_memory(const std::string& request) {
#if FLOW3D_HAS_CUDA
  const int ranks = machine().ranks_on_gpu;
  return {ExitStatus::machine,
          fmt::format("out of GPU memory in {}: {}, and {} of the card's {} bytes are free. This "
                      "rank holds {}{}. Use more GPUs, or end the other programs on this one",
                      device::phase_name(), request, free_gpu_memory(), machine().card.memory_bytes,
                      device::memory_in_use(),
                      ranks > 1 ? fmt::format(", and {} ranks share the card", ranks) : "")};
#else
  return out_of_host_memory(
      fmt::format("{}, and this rank's arrays hold {}", request, device::memory_in_use()));
#endif
}

void require_free_memory([[maybe_unused]] std::size_t bytes,
                         [[maybe_unused]] const std::string& request) {
#if FLOW3D_HAS_CUDA
  if (!machine().checks_memory || bytes <= free_gpu_memory()) return;
  throw Error(ExitStatus::machine,
              fmt::format("{}. On WSL2, --no-memory-check or FLOW3D_NO_MEMORY_CHECK=1 goes on in "
                          "the host's memory, far more slowly",
                          out_of_device_memory(request).what()));
#endif
}

Error refused_launch(const std::string& label, const std::string& reason) {
  return {
      ExitStatus::machine,
      fmt::format("in {}, the {} refused to launch a kernel of '{}': {}. If flow3d-doctor finds "
                  "no fault, report this with the card's name",
                  device::phase_name(), machine().card.name, label, reason)};
}

Error as_error(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr)
    return out_of_host_memory("the system has refused an array");

  // Kokkos and Thrust tell CUDA's errors only in their texts.
  const std::string text = exception.what();
  const auto mentions = [&](const char* words) { return text.find(words) != std::string::npos; };
  if (mentions("cudaErrorMemoryAllocation") || mentions("Kokkos failed to allocate"))
    return out_of_device_memory("a library needs more");
  if (mentions("cudaErrorNoKernelImageForDevice")) {
    return {ExitStatus::machine,
            fmt::format("in {}: {} (flow3d-doctor names the library)", device::phase_name(), text)};
  }
  return {ExitStatus::bug,
          fmt::format("in {}: {} (this is a bug in flow3d)", device::phase_name(), text)};
}

}  // namespace flow3d
