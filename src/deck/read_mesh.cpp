// Reads <Mesh>, the meshes that come from files, and the file of a <VTKWell>.

#include <fmt/format.h>
#include <fnmatch.h>

#include "core/config.hpp"
#include "deck/readers.hpp"
#include "mesh/corner_point/grid.hpp"
#include "mesh/vtk/types.hpp"
#include "mesh/vtk/vtk.hpp"

namespace flow3d::deck {

const Element& mesh_element(const Element& root) {
  return exactly_one(members(root, "Mesh"), root, "Mesh",
                     "InternalMesh>, <InternalWellbore>, <CornerPointMesh> or <VTKMesh");
}

void read_mesh(const Element& root, Case& input) {
  const Element& mesh = mesh_element(root);
  MeshInput& spec = input.mesh;
  spec.where = mesh.where;
  spec.name = names_of({&mesh}).front();
  if (spec.file) return read_file_mesh(mesh, spec);
  read_internal_mesh(mesh, input);
}

namespace {

Error needs_vtk(const Element& element) {
  return bad_input(element.where,
                   fmt::format("this build of flow3d cannot read a <{}>; configure it with "
                               "-DFLOW3D_ENABLE_VTK=ON, as 'scripts/run --with-vtk' does",
                               element.tag));
}

std::filesystem::path file_of(const Element& element) {
  const Attribute& file = require(element, "file");
  return resolve(file.where, file.value);
}

/// Adds the deck's line to an error about the element's file.
template <class Read>
auto for_element(const Element& element, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw Error(error.status(), to_string(element.where) + ": " + error.what());
  }
}

VtkSource read_source(const Element& mesh) {
  VtkSource source;
  source.path = file_of(mesh);
  read(mesh, "mainBlockName", source.main_block);
  read(mesh, "regionAttribute", source.region_attribute);
  source.needs_attribute =
      !source.region_attribute.empty() && source.region_attribute != VtkSource().region_attribute;
  source.arrays = names_in(mesh, "fieldsToImport");
  source.node_sets = names_in(mesh, "nodesetNames");
  for (const std::string& name : source.node_sets) check_name(require(mesh, "nodesetNames"), name);
  read(mesh, "translate", source.translate);
  read(mesh, "scale", source.scale);
  if (contains(std::array{source.scale[0], source.scale[1], source.scale[2]}, 0))
    throw bad_value(require(mesh, "scale"), "no factor may be 0");
  read(mesh, "useGlobalIds", source.global_ids);
  for (const char* name : {"faceBlocks", "surfacicFieldsToImport", "surfacicFieldsInGEOS"}) {
    if (!names_in(mesh, name).empty()) throw unsupported(require(mesh, name), "fractures");
  }
  return source;
}

corner_point::Source read_grid_source(const Element& mesh) {
  corner_point::Source source{file_of(mesh)};
  read_choice(mesh, "units", "file metric field", source.units);
  source.ignored = names_in(mesh, "ignoredKeywords");
  return source;
}

bool fits_a_shape(const std::string& pattern) {
  return pattern == "-1" ||
         std::any_of(vtk::shapes.begin(), vtk::shapes.end(), [&](const auto& shape) {
           return fnmatch(pattern.c_str(), shape.name, 0) == 0;
         });
}

/// Whether the deck names a set or a block that a mesh without an attribute cannot have. If not,
/// blocks keep the names that GEOS gives them.
bool needs_groups(const Element& element, const std::vector<std::string>& sets) {
  for (const Attribute& attribute : element.attributes) {
    const std::string& key = attribute.name;
    if (!contains(std::array{"setNames", "set", "cellBlocks", "objectPath"}, key)) continue;
    for (const std::string& name : split(attribute.value, "{}/, \t\r\n")) {
      const std::vector<std::string> parts = split(name, "_");
      const bool is_numbered_block =
          parts.size() == 2 && parse_integer(parts[0]) && fits_a_shape(parts[1]);
      if (key == "objectPath"   ? is_numbered_block
          : key == "cellBlocks" ? !fits_a_shape(name)
                                : !contains(sets, name))
        return true;
    }
  }
  return std::any_of(element.children.begin(), element.children.end(),
                     [&](const Element& child) { return needs_groups(child, sets); });
}

WholeMesh read_vtk_file(const Element& root, const Element& mesh) {
  VtkSource source = read_source(mesh);
  std::vector<std::string> sets = names_of(members(root, "Geometry"));
  sets.insert(sets.end(), source.node_sets.begin(), source.node_sets.end());
  sets.emplace_back("all");
  source.takes_groups = needs_groups(root, sets);
  if constexpr (config::has_vtk) return for_element(mesh, [&] { return read_vtk_cells(source); });
  throw needs_vtk(mesh);
}

WholeMesh read_grid_file(const Element& mesh) {
  const corner_point::Source source = read_grid_source(mesh);
  return for_element(mesh,
                     [&] { return corner_point::make_mesh(corner_point::read_grid(source)); });
}

}  // namespace

std::shared_ptr<WholeMesh> read_mesh_file(const Element& root) {
  const Element& mesh = mesh_element(root);
  if (mesh.tag != "VTKMesh" && mesh.tag != "CornerPointMesh") return nullptr;
  auto whole = std::make_shared<WholeMesh>(mesh.tag == "VTKMesh" ? read_vtk_file(root, mesh)
                                                                 : read_grid_file(mesh));
  whole->outline.checksum = checksum_of(*whole);
  return whole;
}

// The source is read again to mark its attributes as read, on the ranks that did not read the file.
void read_file_mesh(const Element& mesh, MeshInput& spec) {
  spec.block_names = spec.file->outline.blocks;
  spec.is_corner_point = mesh.tag == "CornerPointMesh";
  if (spec.is_corner_point) {
    read_grid_source(mesh);
    return;
  }
  read_source(mesh);
  int refinements = 1;
  read(mesh, "partitionRefinement", refinements, non_negative);
  spec.partition_by_graph = refinements > 0;
}

std::vector<Vec3> read_well_file(const Element& well) {
  const std::filesystem::path path = file_of(well);
  if constexpr (config::has_vtk) return for_element(well, [&] { return read_vtk_line(path); });
  throw needs_vtk(well);
}

}  // namespace flow3d::deck
