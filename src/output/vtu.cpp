#include "output/vtu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <array>
#include <string_view>

#include "core/files.hpp"
#include "mesh/vtk/types.hpp"

namespace flow3d {
namespace {

/// The arrays of VTK's list of cells.
struct Topology {
  std::vector<std::uint8_t> types;
  std::vector<std::int64_t> connectivity, offsets;
  std::vector<std::int64_t> faces, face_offsets;  ///< Of polyhedra.

  template <class Nodes>
  void add(std::uint8_t type, const Nodes& nodes) {
    types.push_back(type);
    connectivity.insert(connectivity.end(), nodes.begin(), nodes.end());
    offsets.push_back(static_cast<std::int64_t>(connectivity.size()));
  }

  void add(const Cell& cell) {
    // VTK 9.7 reversed the order of a wedge's points, but its faces mean the same to every release.
    add(cell.type == CellType::wedge ? vtk::polyhedron : vtk::shape_of(cell.type).type, cell);
    if (types.back() != vtk::polyhedron) return;

    faces.push_back(cell.faces());
    for (int f = 0; f < cell.faces(); ++f) {
      const Polygon polygon = face_nodes(cell, f);
      faces.push_back(polygon.size);
      faces.insert(faces.end(), polygon.begin(), polygon.end());
    }
    face_offsets.resize(types.size(), -1);
    face_offsets.back() = static_cast<std::int64_t>(faces.size());
  }
};

Geometry geometry_of(std::vector<double> points, Topology cells) {
  Geometry geometry{{"Points", 3, std::move(points)}, {}};
  const std::size_t count = cells.types.size();
  geometry.topology.push_back({"types", 1, std::move(cells.types)});
  geometry.topology.push_back({"connectivity", 1, std::move(cells.connectivity)});
  geometry.topology.push_back({"offsets", 1, std::move(cells.offsets)});
  if (cells.faces.empty()) return geometry;
  cells.face_offsets.resize(count, -1);
  geometry.topology.push_back({"faces", 1, std::move(cells.faces)});
  geometry.topology.push_back({"faceoffsets", 1, std::move(cells.face_offsets)});
  return geometry;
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
  Topology topology;
  std::vector<int> number(mesh.nodes.size(), -1);
  std::vector<int> nodes;
  for (const int cell : cells) {
    nodes.clear();
    for (const int node : mesh.cell(cell)) {
      if (number[node] < 0) {
        number[node] = static_cast<int>(points.size() / 3);
        for (const double coordinate : mesh.nodes[node].values) points.push_back(coordinate);
      }
      nodes.push_back(number[node]);
    }
    topology.add({nodes.data(), mesh.types[cell]});
  }
  return geometry_of(std::move(points), std::move(topology));
}

Geometry geometry_of(const std::vector<Vec3>& chain) {
  std::vector<double> points;
  for (const Vec3& point : chain) points.insert(points.end(), point.values, point.values + 3);
  Topology topology;
  for (int n = 1; n < static_cast<int>(chain.size()); ++n)
    topology.add(vtk::line, std::array{n - 1, n});
  return geometry_of(std::move(points), std::move(topology));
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
  piece.append_attribute("NumberOfCells") = std::get<2>(geometry.topology[0].values).size();
  arrays.add(piece.append_child("Points"), geometry.points);
  const pugi::xml_node topology = piece.append_child("Cells");
  for (const DataArray& array : geometry.topology) arrays.add(topology, array);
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
