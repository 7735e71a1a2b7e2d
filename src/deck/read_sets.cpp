// Reads the sets in <Geometry>, and the objectPath and setNames attributes that select objects.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <cmath>
#include <limits>

#include "deck/readers.hpp"
#include "mesh/radial.hpp"

namespace flow3d::deck {

// <Geometry>, and the sets that a mesh brings.

namespace {

Box read_box(const Element& element, double margin) {
  Box box{get<Vec3>(element, "xMin"), get<Vec3>(element, "xMax")};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.min[axis] > box.max[axis]) std::swap(box.min[axis], box.max[axis]);
    box.min[axis] -= margin;
    box.max[axis] += margin;
  }
  double strike = -90;
  read(element, "strike", strike);
  box.rotation = (strike + 90) * M_PI / 180;
  return box;
}

Cylinder read_cylinder(const Element& element, double margin) {
  const auto first = get<Vec3>(element, "firstFaceCenter");
  const auto second = get<Vec3>(element, "secondFaceCenter");
  if (length(second - first) == 0) {
    throw bad_value(require(element, "secondFaceCenter"), "it must differ from firstFaceCenter");
  }
  const Vec3 beyond = margin / length(second - first) * (second - first);
  Cylinder cylinder{first - beyond, second + beyond,
                    get<double>(element, "outerRadius", positive) + margin};
  read(element, "innerRadius", cylinder.inner_radius);
  cylinder.inner_radius -= margin;
  return cylinder;
}

Shape read_shape(const Element& element) {
  double epsilon = -1;
  read(element, "epsilon", epsilon);
  const double margin = std::max(epsilon, 0.0);
  if (element.tag == "Box") return read_box(element, margin);
  if (element.tag == "Cylinder") return read_cylinder(element, margin);
  const ThickPlane plane{get<Vec3>(element, "origin"), get<Vec3>(element, "normal"),
                         get<double>(element, "thickness", positive) + 2 * margin};
  if (length(plane.normal) == 0) throw bad_value(require(element, "normal"), "it must not be zero");
  return plane;
}

/// A <Rectangle> places a fracture, and may stand in a deck only if nothing uses it.
void refuse_mentions(const Element& element, const std::string& rectangle) {
  for (const Attribute& list : element.attributes) {
    if ((list.name == "setNames" || list.name == "set") &&
        contains(split(list.value, "{}, \t\r\n"), rectangle))
      throw unsupported(list, "a <Rectangle> as a set; use a <Box> or a <ThickPlane>");
  }
  for (const Element& child : element.children) refuse_mentions(child, rectangle);
}

/// The nodes where one coordinate has the given value.
Box plane_at(int axis, double coordinate) {
  constexpr double far = std::numeric_limits<double>::max();
  Box plane{{-far, -far, -far}, {far, far, far}};
  plane.min[axis] = plane.max[axis] = coordinate;
  return plane;
}

}  // namespace

Catalogue<Shape> read_sets(const Element& root, const MeshInput& spec) {
  Catalogue<Shape> sets{{"all"}, {Everywhere{}}};
  const Elements shapes = members(root, "Geometry");
  const std::vector<std::string> names = names_of(shapes);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i]->tag == "Rectangle") {
      refuse_mentions(root, names[i]);
      continue;
    }
    const Shape shape = read_shape(*shapes[i]);
    // GEOS adds a shape's nodes to a built-in set of the same name, so "all" stays all.
    if (names[i] != "all") sets.add(names[i], shape);
  }
  if (spec.file) {
    int index = 0;
    for (const std::string& name : spec.file->outline.node_sets) {
      if (const auto same = std::find(names.begin(), names.end(), name); same != names.end()) {
        throw bad_value(require(*shapes[same - names.begin()], "name"),
                        "the mesh's file has a node set of this name; rename one of the two");
      }
      sets.add(name, NodeSet{index++});
    }
    return sets;
  }
  for (int index = 0; spec.borehole && index < static_cast<int>(radial_set_names.size()); ++index)
    sets.add(radial_set_names[index], NodeSet{index});
  for (int axis = spec.borehole ? 2 : 0; axis < 3; ++axis) {
    const std::vector<double>& ends = spec.axes[axis].ends;
    sets.add(fmt::format("{}neg", "xyz"[axis]), plane_at(axis, ends.front()));
    sets.add(fmt::format("{}pos", "xyz"[axis]), plane_at(axis, ends.back()));
  }
  return sets;
}

// objectPath and setNames

namespace {

/// Which names one part of a path matches. A part is a pattern, or a list such as `{a b}`.
std::vector<bool> match_part(const Attribute& path, const std::string& part, std::string_view kind,
                             const std::vector<std::string>& names) {
  std::vector<bool> matched(names.size());
  for (const std::string& pattern : split(part, "{} \t\r\n")) {
    for (const int index : matches(path, pattern, kind, names)) matched[index] = true;
  }
  return matched;
}

/// Splits an objectPath, dropping `mesh/Level0/` and the group names of GEOS's internal data tree.
std::vector<std::string> parts_of(const Attribute& path, const Case& input) {
  const std::vector<std::string> groups =
      split("Problem domain MeshBodies meshLevels elementRegionsGroup elementSubRegions");
  std::vector<std::string> parts = split(trim(path.value), "/");
  if (starts_with(trim(path.value), "/")) {
    const auto is_group = [&](const std::string& part) { return contains(groups, part); };
    parts.erase(std::remove_if(parts.begin(), parts.end(), is_group), parts.end());
  }
  for (const std::string& prefix : {input.mesh.name, std::string("Level0")}) {
    const std::vector<std::string> patterns = split(parts.empty() ? "" : parts.front(), "{} ");
    const auto fits = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), prefix.c_str(), 0) == 0;
    };
    if (std::any_of(patterns.begin(), patterns.end(), fits)) parts.erase(parts.begin());
  }
  if (parts.empty()) parts.emplace_back("ElementRegions");
  return parts;
}

}  // namespace

Objects read_objects(const Element& element, std::string_view name, const Case& input) {
  Objects objects{false, std::nullopt, std::vector<bool>(input.region_of_block.size(), true)};
  const Attribute* path = find(element, name);
  if (path == nullptr) return objects;
  std::vector<std::string> parts = parts_of(*path, input);
  if (parts.size() > 2 && parts[2] == "elementSubRegions") {
    parts.erase(parts.begin() + 2);
    throw bad_value(
        *path, fmt::format("this is an older GEOS's spelling; write {}", fmt::join(parts, "/")));
  }
  const int manager =
      look_up(*path, parts[0], "object",
              {"ElementRegions", "faceManager", "nodeManager", "edgeManager", "Solvers"});
  if (manager > 1) throw unsupported(*path, "values on nodes, edges or solvers");
  objects.faces = manager == 1;
  if (parts.size() > (objects.faces ? 1 : 3)) {
    throw bad_value(*path, "a path is faceManager, or ElementRegions[/region[/block]]");
  }
  parts.resize(3, "*");

  std::vector<std::string> regions;
  for (const Region& region : input.regions) regions.push_back(region.name);
  for (const Well& well : input.wells) {
    if (parts[1] == well.region_name) {
      matches(*path, parts[2], "block", {well.region_name + "UniqueSubRegion"});
      return {false, static_cast<int>(&well - input.wells.data()), {}};
    }
    regions.push_back(well.region_name);
  }
  const std::vector<bool> in_regions = match_part(*path, parts[1], "region", regions);
  objects.blocks = match_part(*path, parts[2], "cell block", input.mesh.block_names);
  for (std::size_t block = 0; block < objects.blocks.size(); ++block) {
    objects.blocks[block] = objects.blocks[block] && in_regions[input.region_of_block[block]];
  }
  if (!contains(objects.blocks, true)) throw bad_value(*path, "that region holds no such block");
  return objects;
}

std::vector<bool> read_blocks_under(const Element& element, std::string_view name,
                                    const Case& input) {
  const Objects objects = read_objects(element, name, input);
  if (objects.faces || objects.well) {
    throw bad_value(require(element, name),
                    "this must lead to cells, as ElementRegions[/region[/block]]");
  }
  return objects.blocks;
}

std::vector<NamedShape> read_set_names(const Attribute& list, const Definitions& defined) {
  std::vector<NamedShape> sets;
  for (const std::string& name : value_of<std::vector<std::string>>(list)) {
    sets.push_back({name, defined.sets.at(list, name, "set")});
  }
  return sets;
}

}  // namespace flow3d::deck
