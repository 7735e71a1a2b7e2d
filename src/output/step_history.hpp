#pragma once

#include <filesystem>
#include <fstream>

#include "flow/reservoir.hpp"

namespace flow3d {

/// One accepted time step. The iterations include those of the attempts that were cut.
struct StepRecord {
  GlobalIndex number;
  double time;  ///< At its end.
  double dt;
  int cuts;
  GlobalIndex newton_iterations;
  GlobalIndex linear_iterations;
  double residual_norm;
  bool converged;  ///< False only where the deck sets allowNonConverged.
  MassBalance balance;
};

/// steps.csv, which has each row as soon as its step is done. Collective.
class StepHistory {
 public:
  StepHistory(MPI_Comm comm, std::filesystem::path path);

  void add(const StepRecord& step);

 private:
  void write_line(const std::string& line);

  MPI_Comm comm_;
  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace flow3d
