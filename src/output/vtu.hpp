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

/// Writes some of a rank's cells as a VTK unstructured grid, with an array for each field.
void write_vtu(const std::filesystem::path& path, const Mesh& mesh, const std::vector<int>& cells,
               const std::vector<DataArray>& fields, double time, bool ascii);

}  // namespace flow3d
