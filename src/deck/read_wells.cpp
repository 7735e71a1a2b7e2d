// Reads the wells of a mesh: their geometry, regions and controls.

#include <fmt/format.h>

#include <utility>

#include "deck/readers.hpp"

namespace flow3d::deck {

// The geometry of an <InternalWell> or a <VTKWell>.

namespace {

constexpr std::size_t max_elements = 100'000;

/// For each node, those that a segment joins it to.
std::vector<std::vector<int>> join(const Attribute& source,
                                   const std::vector<std::vector<int>>& segments,
                                   const std::vector<Vec3>& points) {
  std::vector<std::vector<int>> joined(points.size());
  for (const std::vector<int>& ends : segments) {
    if (ends.size() != 2 || std::max(ends[0], ends[1]) >= static_cast<int>(points.size())) {
      throw bad_value(source, fmt::format("a segment is a pair of the {} nodes, counted from 0",
                                          points.size()));
    }
    if (points[ends[1]][2] > points[ends[0]][2]) {
      throw bad_value(source, fmt::format("the segment from node {} to node {} rises; as in GEOS, "
                                          "each must be level or lead down",
                                          ends[0], ends[1]));
    }
    joined[ends[0]].push_back(ends[1]);
    joined[ends[1]].push_back(ends[0]);
  }
  return joined;
}

/// The polyline's nodes, from the head on.
std::vector<Vec3> follow(const Attribute& coordinates, const std::vector<Vec3>& points,
                         const Attribute& source, const std::vector<std::vector<int>>& segments) {
  if (segments.empty() || segments.size() + 1 != points.size()) {
    throw bad_value(source, fmt::format("there are {} segments for {} nodes; give one segment or "
                                        "more, and one node more than that",
                                        segments.size(), points.size()));
  }
  const std::vector<std::vector<int>> joined = join(source, segments, points);

  std::vector<Vec3> line{points[segments[0][0]]};
  for (int node = segments[0][0], previous = -1; line.size() < points.size();) {
    std::vector<int> next = joined[node];
    next.erase(std::remove(next.begin(), next.end(), previous), next.end());
    if (next.size() != 1) {
      throw bad_value(source, fmt::format("the well ends or branches at node {}; it must be one "
                                          "chain, whose head begins the first segment",
                                          node));
    }
    previous = std::exchange(node, next.front());
    line.push_back(points[node]);
    if (line.back()[2] >= line.front()[2]) {
      throw bad_value(coordinates,
                      fmt::format("node {} is not below the head, node {}", node, segments[0][0]));
    }
  }
  return line;
}

std::vector<Vec3> read_polyline(const Element& element) {
  if (element.tag == "VTKWell") {
    const Attribute& file = require(element, "file");
    const std::vector<Vec3> points = read_well_file(element);
    std::vector<std::vector<int>> segments;
    for (int n = 1; n < static_cast<int>(points.size()); ++n) segments.push_back({n - 1, n});
    return follow(file, points, file, segments);
  }
  const Attribute& coordinates = require(element, "polylineNodeCoords");
  const Attribute& source = require(element, "polylineSegmentConn");
  const auto points = value_of<std::vector<Vec3>>(coordinates);
  return follow(coordinates, points, source,
                value_of<std::vector<std::vector<int>>>(source, non_negative));
}

std::vector<Vec3> cut_into_elements(const Element& element, const std::vector<Vec3>& line) {
  double least_segment = 0.01;
  double least_element = 0.001;
  read(element, "minSegmentLength", least_segment, positive);
  read(element, "minElementLength", least_element, positive);
  const Attribute& count = require(element, "numElementsPerSegment");
  const int parts = value_of<int>(count, positive);
  if (parts * (line.size() - 1) > max_elements) {
    throw bad_value(count, fmt::format("a well may have {} elements in all", max_elements));
  }

  std::vector<Vec3> nodes{line.front()};
  for (std::size_t s = 0; s + 1 < line.size(); ++s) {
    const Vec3 along = line[s + 1] - line[s];
    if (length(along) < least_segment || length(along) / parts < least_element) {
      throw bad_value(count,
                      fmt::format("segment {} is {:g} m long, against a minSegmentLength of {} "
                                  "and a minElementLength of {}; lengthen it, or lower these",
                                  s, length(along), least_segment, least_element));
    }
    for (int k = 1; k < parts; ++k)
      nodes.push_back(line[s] + static_cast<double>(k) / parts * along);
    nodes.push_back(line[s + 1]);
  }
  return nodes;
}

/// `reach` has each node's distance from the head.
Perforation read_perforation(const Element& element, const Well& well,
                             const std::vector<double>& reach) {
  const Attribute& attribute = require(element, "distanceFromHead");
  const auto distance = value_of<double>(attribute, non_negative);
  const double rounding = 1e-12 * (reach.back() + length(well.nodes.front()));
  // A perforation exactly between two elements belongs to the upper one.
  const auto end = std::lower_bound(reach.begin() + 1, reach.end(), distance - rounding);
  if (end == reach.end()) {
    throw bad_value(attribute,
                    fmt::format("the well '{}' is only {} m long", well.name, reach.back()));
  }

  const int e = static_cast<int>(end - reach.begin()) - 1;
  const double share = std::min((distance - reach[e]) / (reach[e + 1] - reach[e]), 1.0);
  Perforation perforation{element.where, get<std::string>(element, "name"),
                          well.nodes[e] + share * (well.nodes[e + 1] - well.nodes[e]), e};
  read(element, "transmissibility", perforation.index);
  read(element, "skinFactor", perforation.skin);
  return perforation;
}

/// An interval opens each metre once, so nothing else may lie within it.
void check_overlaps(const Elements& perforations) {
  constexpr double touching = 1e-6;  // m
  std::multimap<std::pair<double, double>, const Element*> spans;
  for (const Element* each : perforations) {
    const auto begin = get<double>(*each, "distanceFromHead");
    double span = 0;
    read(*each, "length", span);
    spans.insert({{begin, begin + span}, each});
  }
  for (auto last = spans.begin(), next = last; last != spans.end() && ++next != spans.end();
       ++last) {
    if (next->first.first >= last->first.second - touching) continue;
    throw bad_value(
        require(*next->second, "distanceFromHead"),
        fmt::format("that is within the interval '{}', which ends at {:g} m; let them not overlap",
                    get<std::string>(*last->second, "name"), last->first.second));
  }
}

/// Adds a perforation to the well; or, for an interval, its stretch in each element.
void add_perforation(const Element& element, const std::vector<double>& reach, Well& well) {
  Perforation perforation = read_perforation(element, well, reach);
  double span = 0;
  read(element, "length", span, non_negative);
  if (span == 0) return well.perforations.push_back(perforation);
  const Attribute& attribute = require(element, "length");
  if (perforation.index >= 0)
    throw bad_value(
        attribute,
        "an interval's indices follow from its cells; leave out this or transmissibility");
  const auto begin = get<double>(element, "distanceFromHead");
  const double rounding = 1e-6 * reach.back();
  constexpr double typed_length = 0.01;  // m. A slanted well has no round length.
  if (begin + span > reach.back() + typed_length || span <= rounding) {
    throw bad_value(attribute, fmt::format("give {:g} to {} m, which is what is left of the well",
                                           rounding, reach.back() - begin));
  }
  for (int e = perforation.element; e < well.elements() && reach[e] < begin + span; ++e) {
    const double from = std::max(begin, reach[e]) - reach[e];
    const double to = std::min(begin + span, reach[e + 1]) - reach[e];
    const Vec3 direction = 1 / (reach[e + 1] - reach[e]) * (well.nodes[e + 1] - well.nodes[e]);
    perforation.element = e;
    perforation.stretch = {well.nodes[e] + (from + to) / 2 * direction, (to - from) * direction};
    if (to > from) well.perforations.push_back(perforation);
  }
}

}  // namespace

void read_trajectory(const Element& element, Well& well) {
  well.radius = get<double>(element, "radius", positive);
  well.nodes = cut_into_elements(element, read_polyline(element));
  std::vector<double> reach{0};
  for (int e = 0; e < well.elements(); ++e) {
    reach.push_back(reach.back() + length(well.nodes[e + 1] - well.nodes[e]));
  }

  const Elements perforations = children(element, "Perforation");
  names_of(perforations);
  int deepest = -1;
  for (const Element* perforation : perforations) {
    add_perforation(*perforation, reach, well);
    deepest = std::max(deepest, well.perforations.back().element);
  }
  check_overlaps(perforations);
  if (deepest + 1 < well.elements()) {
    throw bad_input(
        element.where,
        fmt::format("as in GEOS, the last element of '{}' needs a <Perforation>; add one "
                    "beyond {:g} m from the head, or shorten the well",
                    well.name, reach[well.elements() - 1]));
  }
}

// The wells of a mesh, with their regions and controls.

namespace {

void warn_of_unused_skin(const Well& well, Case& input) {
  for (const Perforation& perforation : well.perforations) {
    if (perforation.index < 0 || perforation.skin == 0) continue;
    add_warning(input, perforation.where, "skinFactor has no effect beside transmissibility");
  }
}

}  // namespace

void read_wells(const Element& root, const Functions& functions, Case& input) {
  Elements elements;
  for (const Element& well : mesh_element(root).children) elements.push_back(&well);
  const Elements regions = members(root, "ElementRegions", "WellElementRegion");
  const Element* solver = well_solver(root);
  if (solver == nullptr && !elements.empty()) {
    throw bad_input(elements.front()->where,
                    "a well needs a <SinglePhaseWell> or a <WellManager> among the solvers");
  }
  Catalogue<WellControls> controls;
  std::vector<std::string> simulated;
  if (solver != nullptr) {
    controls = read_well_solver(*solver, functions, input);
    simulated = target_regions(root, *solver, input);
  }

  names_of(elements);
  Catalogue<const Element*> unused{names_of(regions), regions};
  for (const Element* element : elements) {
    Well well;
    well.where = element->where;
    well.name = get<std::string>(*element, "name");
    read_trajectory(*element, well);
    well.from_file = element->tag == "VTKWell";
    well.controls = controls.at(require(*element, "wellControlsName"),
                                get<std::string>(*element, "wellControlsName"), "well control");

    const Attribute& mention = require(*element, "wellRegionName");
    well.region_name = value_of<std::string>(mention);
    const Element* region = std::exchange(
        unused.items[look_up(mention, well.region_name, "<WellElementRegion>", unused.names)],
        nullptr);
    if (region == nullptr)
      throw bad_value(mention, "another well has that region; give each its own");
    if (!contains(simulated, well.region_name)) {
      require(*region, "materialList");
      add_warning(input, well.where,
                  fmt::format("'{}' is left out: its region is not among the "
                              "targetRegions of the wells' solver",
                              well.name));
      continue;
    }
    const Elements models = members(root, "Constitutive");
    const Element& fluid = fluid_of(*region, models);
    well.fluid_name = get<std::string>(fluid, "name");
    well.fluid = read_fluid(fluid);
    warn_of_unused_skin(well, input);
    input.wells.push_back(std::move(well));
  }
  for (const Element* region : unused.items) {
    if (region) throw bad_input(region->where, "no well has this region; remove it");
  }
}

}  // namespace flow3d::deck
