#pragma once

// The work of flow3d-solve.

#include <filesystem>

#include "runtime/runtime.hpp"
#include "solvers/selection.hpp"

namespace flow3d::tool {

struct Options {
  std::filesystem::path matrix;
  std::filesystem::path right_side;  ///< If this is empty, the matrix file's, or all ones.
  std::filesystem::path solution;    ///< Not written if this is empty, nor is the next.
  std::filesystem::path json;
  Request request;
  Goal goal;
  Checks checks;
};

struct Outcome {
  GlobalIndex rows = 0;
  GlobalIndex nonzeros = 0;
  std::optional<SolveResult> result;
  std::vector<std::string> notes;
  std::vector<LevelSize> levels;
  double read_seconds = 0, setup_seconds = 0, solve_seconds = 0;
  std::string error;
};

/// Refuses outputs that would overwrite an input, or each other.
void check_paths(const Options& options);

/// Throws if it does not converge, and keeps the outcome up to date. Collective over all ranks.
void solve(const Options& options, Outcome& outcome);

void write_json(const std::filesystem::path& path, const Outcome& outcome);

}  // namespace flow3d::tool
