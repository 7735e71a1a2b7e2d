#include "runtime/replay.hpp"

#include <optional>

#include "runtime/kernels.hpp"

namespace flow3d {

// With bounds checks, Kokkos waits for every kernel.
#if FLOW3D_HAS_CUDA && !defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
namespace {

/// The default stream cannot be captured. This one serves all graphs, since an instance is slow to
/// make.
const Space& capturing_space() {
  static auto& space = *new std::optional<Space>();  // It may have to outlive other statics.
  if (space) return *space;
  cudaStream_t stream = nullptr;
  device::checked("cudaStreamCreate",
                  [&] { cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); });
  device::before_stop([stream] {
    space.reset();
    cudaStreamDestroy(stream);
  });
  return space.emplace(stream);
}

std::shared_ptr<void> capture(const Space& space, const std::function<void(const Space&)>& launch) {
  Space capturing = capturing_space();
  capturing.gpu_kernels = space.gpu_kernels;
  cudaStream_t stream = instance(capturing).cuda_stream();
  cudaGraph_t graph = nullptr;
  device::checked("cudaStreamBeginCapture",
                  [&] { cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed); });
  try {
    launch(capturing);
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  cudaGraphExec_t ready = nullptr;
  device::checked("cudaGraphInstantiate", [&] {
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return;
    cudaGraphInstantiate(&ready, graph);
    cudaGraphDestroy(graph);
  });
  return {ready, cudaGraphExecDestroy};
}

}  // namespace

void Replay::record(const Space& space, const std::function<void(const Space&)>& launch) {
  graph_.reset();
  // Kokkos Tools see only the kernels that Kokkos launches.
  if (space.gpu_kernels && !Kokkos::Profiling::profileLibraryLoaded())
    graph_ = capture(space, launch);
}

bool Replay::run(const Space& space) const {
  if (!graph_) return false;
  device::checked("cudaGraphLaunch", [&] {
    cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph_.get()), instance(space).cuda_stream());
  });
  return true;
}
#else
void Replay::record(const Space& /*space*/, const std::function<void(const Space&)>& /*launch*/) {
  graph_.reset();
}

bool Replay::run(const Space& /*space*/) const { return graph_ != nullptr; }
#endif

}  // namespace flow3d
