#pragma once

// How a run makes an output folder its own, without losing anything that is there. This is for
// rank 0.

#include "simulation/run.hpp"
#include "simulation/simulation.hpp"

namespace flow3d {

/// Locks the folder, and throws if an output could not be written or would replace another's file.
void reserve_outputs(Folder& folder, const Case& input, const RunOptions& options,
                     const std::string& run);

/// The restart files of the named run in the folder, the latest first. Any rank may call this.
std::vector<std::filesystem::path> restarts_in(const std::filesystem::path& folder,
                                               const std::string& run);

/// A run that resumes from one of the folder's own restarts goes on with its histories. Any other
/// starts in a folder without the earlier run's files.
void take_over(Folder& folder, const Problem& problem, const RunOptions& options,
               const std::optional<Restart>& restart);

/// A run that has failed before it took over leaves an earlier run's report as it is.
void report_failure(Folder& folder, const Report& report);

}  // namespace flow3d
