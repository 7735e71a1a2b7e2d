#pragma once

// Meshes and wells from VTK files. Only a build that has VTK defines these functions.

#include <filesystem>

#include "mesh/whole_mesh.hpp"

namespace flow3d {

/// A file, and what to take from it.
struct VtkSource {
  std::filesystem::path path;
  std::string main_block = "main";             ///< The block to read from a .vtm file.
  std::string region_attribute = "attribute";  ///< A cell array.
  bool needs_attribute = false;
  bool takes_groups = false;           ///< Gmsh's physical groups stand in for a missing attribute.
  std::vector<std::string> arrays;     ///< Cell arrays.
  std::vector<std::string> node_sets;  ///< Point arrays, which are 1 for a member.
  Vec3 translate{0, 0, 0};
  Vec3 scale{1, 1, 1};  ///< Applied after the translation.
  int global_ids = 0;   ///< Used if the file has them; if positive demanded, if negative ignored.
};

/// Reads the 3-D cells, in blocks by attribute and shape. The 2-D cells of each attribute become a
/// node set.
WholeMesh read_vtk_cells(const VtkSource& source);

/// The points along the file's one line.
std::vector<Vec3> read_vtk_line(const std::filesystem::path& path);

}  // namespace flow3d
