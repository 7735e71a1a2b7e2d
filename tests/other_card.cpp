// Put in LD_PRELOAD, this makes the GPU at hand answer CUDA's callers, Kokkos too, as another
// would.
//
//   FLOW3D_TEST_CARD=120     The limits of that compute capability, where they are lower.
//   FLOW3D_TEST_FREE_MB=500  Only so much memory is free, yet allocations succeed, as on WSL2.
//   FLOW3D_TEST_REFUSE=40    The launch of that number is refused.

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

#include "support/cards.hpp"

// CUDA's header may have renamed the function by a macro.
#define QUOTED(name) #name
#define ORIGINAL(function) \
  reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, QUOTED(function)))

namespace {

long setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
}

const flow3d::test::Card* chosen_card() {
  for (const flow3d::test::Card& card : flow3d::test::cards) {
    if (card.capability == setting("FLOW3D_TEST_CARD")) return &card;
  }
  return nullptr;
}

template <class T>
void lower(T& limit, int other) {
  limit = std::min(limit, static_cast<T>(other));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): the names are CUDA's
extern "C" {

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  const cudaError_t error = ORIGINAL(cudaGetDeviceProperties)(prop, device);
  if (const auto* card = chosen_card()) {
    lower(prop->maxThreadsPerMultiProcessor, card->threads_per_multiprocessor);
    lower(prop->maxBlocksPerMultiProcessor, card->blocks_per_multiprocessor);
    lower(prop->sharedMemPerMultiprocessor, card->shared_bytes_per_multiprocessor);
    lower(prop->sharedMemPerBlockOptin, card->shared_bytes_per_multiprocessor - 1024);
  }
  return error;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  const cudaError_t error = ORIGINAL(cudaDeviceGetAttribute)(value, attr, device);
  const auto* card = chosen_card();
  if (card != nullptr && attr == cudaDevAttrSingleToDoublePrecisionPerfRatio)
    *value = card->double_slowdown;
  return error;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const cudaError_t error = ORIGINAL(cudaMemGetInfo)(free, total);
  static const std::size_t at_first = *free;
  if (const std::size_t budget = setting("FLOW3D_TEST_FREE_MB") * 1'000'000)
    *free = budget - std::min(budget, at_first - std::min(at_first, *free));
  return error;
}

/// The compiler turns each <<<...>>> into this call, and then the launch.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared, void* stream) {
  static const auto original = ORIGINAL(__cudaPushCallConfiguration);
  static long to_go = setting("FLOW3D_TEST_REFUSE");
  if (--to_go == 0) block.x = 2 * flow3d::test::Card::threads_per_block;
  return original(grid, block, shared, stream);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
