#pragma once

#include "bench/problems.hpp"
#include "runtime/runtime.hpp"

namespace flow3d::bench {

enum class Peers { none, defaults, sweep };

struct Options {
  std::vector<ProblemName> problems;
  std::filesystem::path spe10_folder;
  std::filesystem::path json;  ///< None is written if this is empty.
  std::string dump_prefix;     ///< Likewise.
  Peers hypre = Peers::sweep;
  int runs = 5;
  bool kernels = true;
  Checks checks;
};

/// Logs each problem's results as they come. Throws, at the end, if flow3d missed a tolerance.
/// Needs a Runtime.
void run(const Options& options);

}  // namespace flow3d::bench
