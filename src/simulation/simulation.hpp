#pragma once

#include <filesystem>
#include <optional>

#include "mesh/box.hpp"
#include "output/folder.hpp"
#include "output/report.hpp"
#include "output/snapshot.hpp"

namespace flow3d {

struct RunOptions {
  MPI_Comm comm = MPI_COMM_WORLD;
  std::filesystem::path folder = ".";
  Earlier earlier = Earlier::set_aside;
  std::filesystem::path final_state;  ///< None is written if this is empty.
  std::filesystem::path restart;      ///< The file to resume from, or empty.
  bool resume = false;      ///< From the last restart in the folder that fits, if there is one.
  std::string dump_prefix;  ///< For the first linear system; none is written if this is empty.
  std::optional<Index3> split;
  std::optional<Backend> backend;
  bool reuse = true;
  bool steady = false;  ///< Only the steady state is wanted.
  EmptySets empty_sets = EmptySets::refuse;
  std::function<void(const Snapshot&)> at_end;  ///< If given, it is shown the last state.
};

/// Runs a case from its start to its end on its ranks, and writes its outputs.
/// The report is kept up to date, so that it is worth writing if this throws. Needs a Runtime.
void simulate(Case input, const RunOptions& options, Folder& folder, Report& report);

/// Does all that comes before the first step and needs no device, and writes no file.
void check_case(Case input, const RunOptions& options, const std::string& run);

}  // namespace flow3d
