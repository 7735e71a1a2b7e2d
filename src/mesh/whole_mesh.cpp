#include "mesh/whole_mesh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <set>

#include "core/checksum.hpp"
#include "core/error.hpp"
#include "core/host_loops.hpp"

namespace flow3d {
namespace {

/// A lower bound, for tetrahedra: the mesh, its graph and their copies on the way to the ranks.
constexpr double least_bytes_per_cell = 150;

/// A face as one cell sees it.
struct Side {
  Polygon sorted;
  int cell;
  int face;
};

bool same_nodes(const Side& a, const Side& b) {
  return std::equal(a.sorted.begin(), a.sorted.end(), b.sorted.begin(), b.sorted.end());
}

bool precedes(const Side& a, const Side& b) {
  return std::lexicographical_compare(a.sorted.begin(), a.sorted.end(), b.sorted.begin(),
                                      b.sorted.end());
}

/// Sides, numbered cell * width + face, grouped by their least node.
struct Buckets {
  std::vector<int> offsets, sides;
};

Buckets sides_by_least_node(const WholeMesh& mesh, int width) {
  const auto for_each_side = [&](const auto& visit) {
    for (int i = 0; i < mesh.cells(); ++i) {
      const Cell cell = mesh.cell(i);
      for (int f = 0; f < cell.faces(); ++f) {
        const Polygon polygon = face_nodes(cell, f);
        if (polygon.is_face())
          visit(*std::min_element(polygon.begin(), polygon.end()), i * width + f);
      }
    }
  };
  Buckets buckets{large_vector<int>(mesh.nodes.size() + 1), {}};
  for_each_side([&](int node, int /*side*/) { ++buckets.offsets[node]; });
  std::partial_sum(buckets.offsets.begin(), buckets.offsets.end(), buckets.offsets.begin());
  buckets.sides = large_vector<int>(buckets.offsets.back());
  for_each_side([&](int node, int side) { buckets.sides[--buckets.offsets[node]] = side; });
  return buckets;
}

/// Two cells that disagree on a face's edges would see different areas, and lose mass between them.
/// If they go round it in the same direction, they lie on the same side of it.
void check_same_edges(const WholeMesh& mesh, const Side& a, const Side& b) {
  const Polygon first = face_nodes(mesh.cell(a.cell), a.face);
  const Polygon second = face_nodes(mesh.cell(b.cell), b.face);
  const int n = first.size;
  const auto place = [&](int k) { return std::find(second.begin(), second.end(), first.nodes[k]); };
  const auto refuse = [&](const char* fault, const char* advice) {
    return bad_input(fmt::format(
        "{}: cells {} and {} {} their face at ({:g}){}", mesh.name,
        std::min(mesh.id[a.cell], mesh.id[b.cell]), std::max(mesh.id[a.cell], mesh.id[b.cell]),
        fault, fmt::join(face_of(a.sorted, mesh.nodes.data()).centre.values, ", "), advice));
  };
  const auto step_to = [&](int k) { return (place(k) - place(k - 1) + n) % n; };
  for (int k = 1; k < n; ++k) {
    if (step_to(k) != 1 && step_to(k) != n - 1)
      throw refuse("have the points of", " in different orders; list each cell's in VTK's order");
  }
  if (step_to(1) == 1) {
    throw refuse("lie on the same side of",
                 ", so one is inverted or repeats the other; move its points, or remove it");
  }
}

void match(const WholeMesh& mesh, std::vector<Side>& sides, CellRows& neighbours) {
  std::sort(sides.begin(), sides.end(), precedes);
  for (std::size_t k = 1; k < sides.size(); ++k) {
    const Side& a = sides[k - 1];
    const Side& b = sides[k];
    if (!same_nodes(a, b)) continue;
    if (k + 1 < sides.size() && same_nodes(b, sides[k + 1])) {
      std::vector ids{mesh.id[a.cell], mesh.id[b.cell], mesh.id[sides[k + 1].cell]};
      std::sort(ids.begin(), ids.end());
      throw bad_input(fmt::format(
          "{}: cells {}, {} and {} share the face at ({:g}), so two of them overlap; remove one",
          mesh.name, ids[0], ids[1], ids[2],
          fmt::join(face_of(a.sorted, mesh.nodes.data()).centre.values, ", ")));
    }
    check_same_edges(mesh, a, b);
    neighbours[a.cell][a.face] = b.cell;
    neighbours[b.cell][b.face] = a.cell;
  }
}

void check_connected_once(const WholeMesh& mesh, const Connections& connections) {
  in_chunks(mesh.cells(), [&](std::size_t begin, std::size_t end) {
    std::vector<int> row;
    for (int i = static_cast<int>(begin); i < static_cast<int>(end); ++i) {
      row.clear();
      connections.for_each_neighbour(i, [&](int j) { row.push_back(j); });
      std::sort(row.begin(), row.end());
      const auto twice = std::adjacent_find(row.begin(), row.end());
      if (twice == row.end()) continue;
      throw bad_input(fmt::format(
          "{}: cells {} and {} share more than one face; if one repeats the other, remove it",
          mesh.name, mesh.id[i], mesh.id[*twice]));
    }
  });
}

/// Whether each listed connection has a reverse one, so that what leaves a cell enters the other.
[[maybe_unused]] bool has_both_ends(const Connections& connections) {
  return std::all_of(
      connections.listed.begin(), connections.listed.end(), [&](const Connection& c) {
        bool found = false;
        connections.for_each_neighbour(c.neighbour, [&](int j) { found = found || j == c.cell; });
        return found && c.cell != c.neighbour;
      });
}

}  // namespace

void Connections::set_listed(std::vector<Connection> list) {
  listed = std::move(list);
  std::stable_sort(listed.begin(), listed.end(),
                   [](const Connection& a, const Connection& b) { return a.cell < b.cell; });
  offsets.assign(listed.empty() ? 0 : cells() + 1, 0);
  for (const Connection& connection : listed) ++offsets[connection.cell + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
}

bool Connections::is_inner(int cell, int face) const {
  return across[cell][face] != no_neighbour ||
         std::any_of(listed.begin() + first_listed(cell), listed.begin() + first_listed(cell + 1),
                     [&](const Connection& connection) { return connection.face == face; });
}

void check_mesh_size(const std::string& name, GlobalIndex cells, int width) {
  if (const GlobalIndex most = std::numeric_limits<int>::max() / std::max(width, 8); cells > most) {
    throw bad_input(
        fmt::format("{} has {} cells, and 32-bit indices allow {} of such shapes; coarsen it", name,
                    cells, most));
  }
  const double needed = least_bytes_per_cell * static_cast<double>(cells);
  if (needed <= installed_memory()) return;
  throw Error(ExitStatus::machine,
              fmt::format("{}: one rank prepares all {} cells, which need over {:.0f} GB on a node "
                          "that has {:.0f} GB; start the first rank on a larger one",
                          name, cells, needed / 1e9, installed_memory() / 1e9));
}

std::uint64_t checksum_of(const WholeMesh& mesh) {
  std::uint64_t sum = checksum(bytes_of(mesh.nodes));
  sum = checksum(bytes_of(mesh.cell_nodes.values), sum);
  sum = checksum(bytes_of(mesh.id), sum);
  sum = checksum(bytes_of(mesh.block), sum);
  for (const std::string& name : mesh.outline.blocks) sum = checksum(name, sum);
  for (const std::vector<int>& set : mesh.node_sets) sum = checksum(bytes_of(set), sum);
  for (const std::vector<double>& array : mesh.arrays) sum = checksum(bytes_of(array), sum);
  if (mesh.whole_faces.width > 0) sum = checksum(bytes_of(mesh.whole_faces.values), sum);
  for (const Connection& c : mesh.listed_connections) {
    const Vec3& x = c.geometry.centre;
    const Vec3& a = c.geometry.area;
    sum = checksum(bytes_of(std::vector{c.cell, c.neighbour, c.face}), sum);
    sum = checksum(bytes_of(std::vector{x[0], x[1], x[2], a[0], a[1], a[2], c.multiplier}), sum);
  }
  return sum;
}

std::vector<double> volumes_of(const WholeMesh& mesh) {
  std::vector<double> volume = large_vector<double>(mesh.cells());
  for_each_on_host(volume.size(),
                   [&](std::size_t i) { volume[i] = volume_of(mesh.cell(i), mesh.nodes.data()); });

  const auto is_bad = [](double V) { return !(V > 0); };
  const auto first = std::find_if(volume.begin(), volume.end(), is_bad) - volume.begin();
  if (first == mesh.cells()) return volume;
  const auto count = std::count_if(volume.begin(), volume.end(), is_bad);
  std::string problem = "has no volume; list its points in VTK's order, or remove it";
  if (volume[first] < 0) {
    problem = fmt::format("is inverted, with a volume of {:g} m^3; list its points in VTK's order",
                          volume[first]);
  }
  throw bad_input(fmt::format(
      "{}: cell {}, at ({:g}), {}. Cells without a positive volume: {} of {}", mesh.name,
      mesh.id[first], fmt::join(centre_of(mesh.cell(first), mesh.nodes.data()).values, ", "),
      problem, count, mesh.cells()));
}

namespace {

CellRows match_faces(const WholeMesh& mesh) {
  const int width = Cell{nullptr, *std::max_element(mesh.types.begin(), mesh.types.end())}.faces();
  CellRows neighbours{width, large_vector<int>(std::size_t{mesh.id.size()} * width)};
  std::fill(neighbours.values.begin(), neighbours.values.end(), no_neighbour);

  const Buckets buckets = sides_by_least_node(mesh, width);
  in_chunks(mesh.nodes.size(), [&](std::size_t begin, std::size_t end) {
    std::vector<Side> sides;
    for (std::size_t node = begin; node < end; ++node) {
      sides.clear();
      for (int k = buckets.offsets[node]; k < buckets.offsets[node + 1]; ++k) {
        const int i = buckets.sides[k] / width;
        const int f = buckets.sides[k] % width;
        Polygon& polygon = sides.emplace_back(Side{face_nodes(mesh.cell(i), f), i, f}).sorted;
        std::sort(polygon.nodes.values,
                  polygon.nodes.values + std::min(polygon.size, most_corners));
      }
      match(mesh, sides, neighbours);
    }
  });
  return neighbours;
}

}  // namespace

Connections connect(const WholeMesh& mesh) {
  assert(mesh.cells() > 0 && mesh.types.size() == mesh.id.size());
  Connections connections{mesh.whole_faces.width > 0 ? mesh.whole_faces : match_faces(mesh)};
  connections.set_listed(mesh.listed_connections);
  assert(has_both_ends(connections));
  check_connected_once(mesh, connections);
  return connections;
}

std::vector<std::pair<int, int>> misfits_of(const WholeMesh& mesh, const Connections& connections) {
  std::vector<std::pair<std::array<int, 3>, int>> corners;  // Corners of unconnected faces.
  for (int i = 0; i < mesh.cells(); ++i) {
    for (int f = 0; f < connections.across.width; ++f) {
      if (connections.is_inner(i, f)) continue;
      const Polygon face = face_nodes(mesh.cell(i), f);
      const int n = face.size;
      for (int k = 0; face.is_face() && k < (n == 3 ? 1 : n); ++k) {
        std::array nodes{face.nodes[k], face.nodes[(k + 1) % n], face.nodes[(k + 2) % n]};
        std::sort(nodes.begin(), nodes.end());
        corners.emplace_back(nodes, i);
      }
    }
  }
  std::sort(corners.begin(), corners.end());
  std::set<std::pair<int, int>> pairs;
  for (std::size_t k = 1; k < corners.size(); ++k) {
    const auto& [nodes, cell] = corners[k];
    if (nodes == corners[k - 1].first && cell != corners[k - 1].second)
      pairs.emplace(corners[k - 1].second, cell);
  }
  return {pairs.begin(), pairs.end()};
}

}  // namespace flow3d
