#pragma once

#include <filesystem>
#include <vector>

#include "deck/case.hpp"
#include "mesh/mesh.hpp"

namespace flow3d {

inline constexpr const char* final_state_header = "id,x,y,z,pressure";

/// Writes `id,x,y,z,pressure` of the simulated cells by ascending id, with digits enough to restore
/// each number. Rank 0 holds no more than `batch` cells of other ranks at a time. Collective.
void write_final_state(const std::filesystem::path& path, const Mesh& mesh, const Case& input,
                       const std::vector<double>& pressure, GlobalIndex batch = 1 << 18);

}  // namespace flow3d
