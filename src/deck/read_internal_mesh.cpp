// Reads an <InternalMesh> or an <InternalWellbore>.

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "deck/readers.hpp"
#include "mesh/radial.hpp"

namespace flow3d::deck {
namespace {

/// Keeps the count of all cells, and of all nodes, within 64 bits.
constexpr GlobalIndex max_cells_on_axis = 2'000'000;
constexpr GlobalIndex max_blocks = 100'000;

// In degrees.
constexpr double full_circle = 360;
constexpr double angle_tolerance = 1e-9;

void check_increasing(const Attribute& list, const std::vector<double>& values) {
  if (std::adjacent_find(values.begin(), values.end(), std::greater_equal<>()) != values.end())
    throw bad_value(list, "the coordinates must increase");
}

Axis read_axis(const Element& mesh, const char* ends_name, const char* cells_name,
               const char* bias_name) {
  const Attribute& ends = require(mesh, ends_name);
  const Attribute& cells = require(mesh, cells_name);
  Axis axis{value_of<std::vector<double>>(ends), value_of<std::vector<int>>(cells, positive), {}};
  if (axis.cells.empty() || axis.ends.size() != axis.cells.size() + 1) {
    throw bad_value(ends, fmt::format("there are {} coordinates for the {} intervals of {}; give "
                                      "one more than there are intervals",
                                      axis.ends.size(), axis.cells.size(), cells.name));
  }
  check_increasing(ends, axis.ends);
  if (std::accumulate(axis.cells.begin(), axis.cells.end(), GlobalIndex{0}) > max_cells_on_axis) {
    throw bad_value(cells, fmt::format("an axis takes at most {} cells", max_cells_on_axis));
  }

  if (const Attribute* bias = find(mesh, bias_name)) {
    const Rule mild{[](double b) { return std::abs(b) < 1; },
                    "above -1 and below 1; for equal cells, give 0"};
    axis.bias = value_of<std::vector<double>>(*bias, mild);
    if (!axis.bias.empty() && axis.bias.size() != axis.cells.size()) {
      throw bad_value(*bias, fmt::format("give one value for each of the {} intervals of {}",
                                         axis.cells.size(), cells.name));
    }
  }
  axis.bias.resize(axis.cells.size());
  return axis;
}

void read_blocks(const Element& mesh, MeshInput& spec) {
  GlobalIndex count = 1;
  for (const Axis& axis : spec.axes) count *= static_cast<GlobalIndex>(axis.cells.size());
  if (count > max_blocks) {
    throw bad_input(mesh.where,
                    fmt::format("the mesh has {} blocks, and the limit is {}", count, max_blocks));
  }

  const Attribute& attribute = require(mesh, "cellBlockNames");
  auto names = value_of<std::vector<std::string>>(attribute);
  if (names.size() == 1) names.resize(count, std::string(names.front()));
  if (static_cast<GlobalIndex>(names.size()) != count) {
    throw bad_value(attribute, fmt::format("there are {} names for {} blocks; give one for each, "
                                           "or one for all",
                                           names.size(), count));
  }
  const std::set<std::string> distinct(names.begin(), names.end());
  spec.block_names.assign(distinct.begin(), distinct.end());
  for (const std::string& name : names) {
    check_name(attribute, name);
    const auto block = std::lower_bound(spec.block_names.begin(), spec.block_names.end(), name);
    spec.block_at.push_back(static_cast<int>(block - spec.block_names.begin()));
  }
}

void check_element_types(const Element& mesh) {
  const Attribute& attribute = require(mesh, "elementTypes");
  const auto types = value_of<std::vector<std::string>>(attribute);
  if (types.empty()) throw bad_value(attribute, "give { C3D8 }");
  for (const std::string& type : types) {
    if (look_up(attribute, type, "element type", {"C3D8", "C3D4", "C3D5", "C3D6"}) != 0) {
      throw unsupported(attribute, "other cells than C3D8 in an " + mesh.tag);
    }
  }
}

void read_listed_radii(const Attribute& list, Axis& r) {
  r.nodes = value_of<std::vector<double>>(list, positive);
  if (r.nodes.empty()) return;
  const std::size_t needed = std::accumulate(r.cells.begin(), r.cells.end(), 1);
  if (r.nodes.size() != needed) {
    throw bad_value(list, fmt::format("there are {} radii; give {}, one more than nr has cells",
                                      r.nodes.size(), needed));
  }
  check_increasing(list, r.nodes);
  const auto differ = [](double a, double b) { return std::abs(a - b) > 1e-6 * b; };
  if (differ(r.nodes.front(), r.ends.front()) || differ(r.nodes.back(), r.ends.back())) {
    throw bad_value(list, fmt::format("these must run from {} to {}, as radius does",
                                      r.ends.front(), r.ends.back()));
  }
}

/// A block with a positive factor gets as many rings as that takes, whatever nr says.
void read_graded_radii(const Attribute& list, double cell_angle, Axis& r) {
  const auto aspects = value_of<std::vector<double>>(list);
  if (std::none_of(aspects.begin(), aspects.end(), [](double aspect) { return aspect > 0; }))
    return;
  if (aspects.size() != r.cells.size()) {
    throw bad_value(
        list, fmt::format("give one value for each of the {} intervals of nr", r.cells.size()));
  }
  if (!r.nodes.empty()) throw bad_value(list, "give either this or hardRadialCoords");
  for (std::size_t b = 0; b < aspects.size(); ++b) {
    const auto room = static_cast<int>(max_cells_on_axis - r.nodes.size());
    std::vector<double> radii;
    if (aspects[b] > 0) {
      radii = graded_radii(r.ends[b], r.ends[b + 1], aspects[b], cell_angle, room);
    } else if (r.cells[b] <= room) {
      radii = nodes_along({{r.ends[b], r.ends[b + 1]}, {r.cells[b]}, {0}});
      radii.pop_back();
    }
    if (radii.empty()) {
      throw bad_value(list, fmt::format("an axis takes at most {} cells; give larger factors",
                                        max_cells_on_axis));
    }
    r.cells[b] = static_cast<int>(radii.size());
    r.nodes.insert(r.nodes.end(), radii.begin(), radii.end());
  }
  r.nodes.push_back(r.ends.back());
}

Axis read_radii(const Element& mesh, double cell_angle) {
  Axis r = read_axis(mesh, "radius", "nr", "rBias");
  if (r.ends.front() <= 0) throw bad_value(require(mesh, "radius"), "the first must be above 0");
  if (const Attribute* list = find(mesh, "hardRadialCoords")) read_listed_radii(*list, r);
  if (const Attribute* list = find(mesh, "autoSpaceRadialElems"))
    read_graded_radii(*list, cell_angle, r);
  return r;
}

Axis read_angles(const Element& mesh) {
  Axis theta = read_axis(mesh, "theta", "nt", "yBias");
  if (theta.cells.size() > 1) throw bad_value(require(mesh, "theta"), "give one interval");
  if (theta.ends[1] - theta.ends[0] > full_circle + angle_tolerance)
    throw bad_value(require(mesh, "theta"), "it may span 360 degrees at most");
  const std::vector<double> nodes = nodes_along(theta);
  const auto is_flat = [](double a, double b) { return b - a > full_circle / 2 - angle_tolerance; };
  if (std::adjacent_find(nodes.begin(), nodes.end(), is_flat) != nodes.end())
    throw bad_value(require(mesh, "nt"), "each cell must span less than 180 degrees; give more");
  return theta;
}

void read_outer_square(const Element& mesh, const Axis& r, Borehole& hole) {
  constexpr int off = 1'000'000;
  int block = off;
  read(mesh, "useCartesianOuterBoundary", block, non_negative);
  hole.has_square_sides = block < off;
  if (hole.has_square_sides && block >= static_cast<int>(r.cells.size())) {
    throw bad_value(require(mesh, "useCartesianOuterBoundary"),
                    fmt::format("give a block of nr, from 0 to {}", r.cells.size() - 1));
  }
  const double least = r.ends[hole.has_square_sides ? block : 0];
  double given = 1e99;
  read(mesh, "cartesianMappingInnerRadius", given);
  if (given > 1e98 && hole.has_square_sides) given = least;
  if (given < least || (given >= r.ends.back() && hole.has_square_sides)) {
    throw bad_value(require(mesh, "cartesianMappingInnerRadius"),
                    fmt::format("it must be at least {}, and below {}", least, r.ends.back()));
  }
  if (given < r.ends.back()) hole.last_round_radius = given;
}

void read_wellbore(const Element& mesh, MeshInput& spec) {
  if (const Attribute* bias = find(mesh, "xBias")) throw bad_value(*bias, "write rBias");
  auto& [r, theta, z] = spec.axes;
  theta = read_angles(mesh);
  const double span = theta.ends[1] - theta.ends[0];
  r = read_radii(mesh, span * M_PI / 180 / theta.cells[0]);
  z = read_axis(mesh, "zCoords", "nz", "zBias");

  const Attribute& trajectory = require(mesh, "trajectory");
  const auto points = value_of<std::vector<Vec3>>(trajectory);
  if (points.size() != 2 || points[0][2] == points[1][2])
    throw bad_value(trajectory, "give two points on the hole's axis, at different heights");
  Borehole& hole = spec.borehole.emplace();
  hole.point = points[0];
  hole.slope = 1 / (points[1][2] - points[0][2]) * (points[1] - points[0]);
  hole.is_closed = span > full_circle - angle_tolerance;
  read_outer_square(mesh, r, hole);
}

}  // namespace

void read_internal_mesh(const Element& mesh, Case& input) {
  MeshInput& spec = input.mesh;
  check_element_types(mesh);
  if (mesh.tag == "InternalWellbore") {
    read_wellbore(mesh, spec);
  } else {
    spec.axes = {read_axis(mesh, "xCoords", "nx", "xBias"),
                 read_axis(mesh, "yCoords", "ny", "yBias"),
                 read_axis(mesh, "zCoords", "nz", "zBias")};
  }
  const Axis& r = spec.axes[0];
  if (!r.nodes.empty() && r.bias != std::vector<double>(r.bias.size()))
    add_warning(input, mesh.where, "rBias has no effect, since other attributes set the radii");
  read_blocks(mesh, spec);
}

}  // namespace flow3d::deck
