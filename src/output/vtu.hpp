#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "mesh/mesh.hpp"

namespace flow3d {

struct DataArray {
  std::string name;
  int components;
  std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::uint8_t>> values;
};

struct Geometry {
  DataArray points;
  std::vector<DataArray> topology;  ///< The first has an entry for each cell.
};

/// Some of a rank's cells, with just the nodes that they use.
Geometry geometry_of(const Mesh& mesh, const std::vector<int>& cells);

/// A line from each point to the next.
Geometry geometry_of(const std::vector<Vec3>& chain);

/// Writes a VTK unstructured grid, with an array for each field of its cells.
void write_vtu(const std::filesystem::path& path, const Geometry& geometry,
               const std::vector<DataArray>& fields, double time, bool ascii);

}  // namespace flow3d
