// <Geometry>, and the sets that a mesh brings.

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "deck/readers.hpp"

namespace flow3d::deck {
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

/// The nodes where one coordinate has the given value.
Box plane_at(int axis, double coordinate) {
  constexpr double far = std::numeric_limits<double>::max();
  Box plane{{-far, -far, -far}, {far, far, far}};
  plane.min[axis] = plane.max[axis] = coordinate;
  return plane;
}

}  // namespace

Catalogue<Shape> read_sets(const Element& root, const MeshInput& grid) {
  Catalogue<Shape> sets{{"all"}, {Everywhere{}}};
  const Elements shapes = members(root, "Geometry");
  const std::vector<std::string> names = names_of(shapes);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Shape shape = read_shape(*shapes[i]);
    // GEOS adds a shape's nodes to a built-in set of the same name, so "all" stays all.
    if (names[i] != "all") sets.add(names[i], shape);
  }
  if (grid.file) {
    int index = 0;
    for (const std::string& name : grid.file->outline.node_sets) {
      if (const auto same = std::find(names.begin(), names.end(), name); same != names.end()) {
        throw bad_value(require(*shapes[same - names.begin()], "name"),
                        "the mesh's file has a node set of this name; rename one of the two");
      }
      sets.add(name, NodeSet{index++});
    }
    return sets;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& ends = grid.axes[axis].ends;
    sets.add(fmt::format("{}neg", "xyz"[axis]), plane_at(axis, ends.front()));
    sets.add(fmt::format("{}pos", "xyz"[axis]), plane_at(axis, ends.back()));
  }
  return sets;
}

}  // namespace flow3d::deck
