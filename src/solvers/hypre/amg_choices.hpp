#pragma once

// BoomerAMG's algorithms: GEOS's names for them, hypre's numbers, and which of them run on a GPU
// without unified memory. Needs no hypre, so that a deck can be judged anywhere.

#include <string>
#include <vector>

#include "core/amg_options.hpp"

namespace flow3d::hypre {

/// Fills in every option, and replaces those that cannot be used, adding a sentence for each.
void complete(AmgOptions& options, bool on_gpu, bool symmetric,
              std::vector<std::string>& replacements);

int coarsening_number(const std::string& name);
int interpolation_number(const std::string& name);
int aggressive_interpolation_number(const std::string& name);
int relaxation_number(const std::string& name);

}  // namespace flow3d::hypre
