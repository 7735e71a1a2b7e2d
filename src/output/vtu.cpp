#include "output/vtu.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <array>
#include <string_view>

#include "core/files.hpp"

namespace flow3d {
namespace {

constexpr std::uint8_t vtk_line = 3;
constexpr std::uint8_t vtk_hexahedron = 12;

Geometry cells_of_one_type(std::uint8_t type, int corners, std::vector<double> points,
                           std::vector<std::int64_t> connectivity) {
  std::vector<std::int64_t> offsets(connectivity.size() / corners);
  for (std::size_t i = 0; i < offsets.size(); ++i)
    offsets[i] = static_cast<std::int64_t>(i + 1) * corners;
  std::vector<std::uint8_t> types(offsets.size(), type);
  return {{"Points", 3, std::move(points)},
          {"connectivity", 1, std::move(connectivity)},
          {"offsets", 1, std::move(offsets)},
          {"types", 1, std::move(types)}};
}

/// Describes arrays in the XML. Binary ones follow it raw, each after its length in bytes.
class ArrayWriter {
 public:
  explicit ArrayWriter(bool ascii) : ascii_(ascii) {}

  /// The array must live until `write_appended`.
  pugi::xml_node add(pugi::xml_node parent, const DataArray& array) {
    pugi::xml_node node = parent.append_child("DataArray");
    node.append_attribute("type") =
        std::array{"Float64", "Int64", "UInt8"}.at(array.values.index());
    node.append_attribute("Name") = array.name.c_str();
    node.append_attribute("NumberOfComponents") = array.components;
    node.append_attribute("format") = ascii_ ? "ascii" : "appended";
    std::visit([&](const auto& values) { add_values(node, values); }, array.values);
    return node;
  }

  void write_appended(std::ostream& file) const {
    if (ascii_) return;
    file << "<AppendedData encoding=\"raw\">_";
    for (const std::string_view bytes : blocks_) {
      const std::uint64_t length = bytes.size();
      file.write(reinterpret_cast<const char*>(&length), sizeof(length)) << bytes;
    }
    file << "\n</AppendedData>\n";
  }

 private:
  template <class T>
  void add_values(pugi::xml_node node, const std::vector<T>& values) {
    if (ascii_) {
      node.text() = fmt::format("{}", fmt::join(values, " ")).c_str();
      return;
    }
    node.append_attribute("offset") = offset_;
    blocks_.emplace_back(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    offset_ += sizeof(std::uint64_t) + blocks_.back().size();
  }

  bool ascii_;
  std::vector<std::string_view> blocks_;
  std::size_t offset_ = 0;
};

}  // namespace

Geometry geometry_of(const Mesh& mesh, const std::vector<int>& cells) {
  std::vector<double> points;
  std::vector<std::int64_t> connectivity;
  std::vector<int> number(mesh.nodes.size(), -1);
  for (const int cell : cells) {
    for (const int node : mesh.cell_nodes[cell].values) {
      if (number[node] < 0) {
        number[node] = static_cast<int>(points.size() / 3);
        for (const double coordinate : mesh.nodes[node].values) points.push_back(coordinate);
      }
      connectivity.push_back(number[node]);
    }
  }
  return cells_of_one_type(vtk_hexahedron, nodes_per_cell, std::move(points),
                           std::move(connectivity));
}

Geometry geometry_of(const std::vector<Vec3>& chain) {
  std::vector<double> points;
  for (const Vec3& point : chain) points.insert(points.end(), point.values, point.values + 3);
  std::vector<std::int64_t> connectivity;
  for (std::int64_t n = 1; n < static_cast<std::int64_t>(chain.size()); ++n)
    connectivity.insert(connectivity.end(), {n - 1, n});
  return cells_of_one_type(vtk_line, 2, std::move(points), std::move(connectivity));
}

void write_vtu(const std::filesystem::path& path, const Geometry& geometry,
               const std::vector<DataArray>& fields, double time, bool ascii) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  const DataArray stamp{"TIME", 1, std::vector<double>{time}};

  ArrayWriter arrays(ascii);
  pugi::xml_document document;
  pugi::xml_node grid = document.append_child("UnstructuredGrid");
  arrays.add(grid.append_child("FieldData"), stamp).append_attribute("NumberOfTuples") = 1;
  pugi::xml_node piece = grid.append_child("Piece");
  piece.append_attribute("NumberOfPoints") = std::get<0>(geometry.points.values).size() / 3;
  piece.append_attribute("NumberOfCells") = std::get<2>(geometry.types.values).size();
  arrays.add(piece.append_child("Points"), geometry.points);
  const pugi::xml_node topology = piece.append_child("Cells");
  for (const DataArray* array : {&geometry.connectivity, &geometry.offsets, &geometry.types}) {
    arrays.add(topology, *array);
  }
  const pugi::xml_node cell_data = piece.append_child("CellData");
  for (const DataArray& field : fields) arrays.add(cell_data, field);

  WholeFile file(path);
  file.stream() << "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"LittleEndian\" "
                   "header_type=\"UInt64\">\n";
  grid.print(file.stream(), "  ");
  arrays.write_appended(file.stream());
  file.stream() << "</VTKFile>\n";
  file.finish();
}

}  // namespace flow3d
