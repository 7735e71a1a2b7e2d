#pragma once

#include "output/folder.hpp"
#include "output/snapshot.hpp"

namespace flow3d {

std::vector<Planned> plan_statistics(const Statistics& task, const Case& input);

/// A row for each simulated region, or for each of the task's sources. Collective.
void write_statistics(Folder& folder, const Statistics& task, const Snapshot& snapshot,
                      double stamp);

}  // namespace flow3d
