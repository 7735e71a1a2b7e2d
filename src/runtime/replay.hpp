#pragma once

#include "runtime/device.hpp"

namespace flow3d {

/// A sequence of kernels that is launched again and again with the same arguments. A GPU gets it as
/// one CUDA graph, since a small kernel takes longer to launch than to run.
class Replay {
 public:
  /// Records what `launch` launches on the instance that it is given, if the device can. It must
  /// neither wait for its kernels nor copy memory. Nothing runs yet.
  void record(const Space& space, const std::function<void(const Space&)>& launch);

  /// Runs those kernels, or returns false if none were recorded.
  bool run(const Space& space) const;

 private:
  std::shared_ptr<void> graph_;
};

}  // namespace flow3d
