#pragma once

#include <filesystem>

namespace flow3d::vtk {

/// VTK trusts the counts in a legacy file's lists of cells, and runs past its arrays if they are
/// wrong. This throws bad input in that case, and leaves every other fault to VTK.
void check_legacy_counts(const std::filesystem::path& path);

}  // namespace flow3d::vtk
