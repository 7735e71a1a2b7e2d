#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/config.hpp"
#include "core/host_loops.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "mesh/graph.hpp"
#include "mesh/whole_mesh.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// With fewer cells for each rank than this, METIS may leave a rank empty.
constexpr int least_cells_for_metis = 32;

/// What rank 0 works out for all ranks. A cell's row is its place in `order`.
struct Partition {
  std::vector<int> order;   ///< The file's cells, sorted by owning rank.
  std::vector<int> counts;  ///< The number of cells on each rank.
  Connections connections;  ///< Indexed by the file's cells, but the neighbours are rows.
  std::vector<double> volume;
  std::vector<Vec3> centre;
};

std::vector<int> ranks_of(const Graph& graph, const std::vector<int>& order, int ranks,
                          Partitioner partitioner) {
  if constexpr (config::has_vtk) {
    if (partitioner == Partitioner::metis && ranks > 1 &&
        graph.size() / ranks >= least_cells_for_metis)
      return partition_graph(graph, ranks);
  }
  std::vector<int> rank(order.size());
  for (std::size_t k = 0; k < order.size(); ++k)
    rank[order[k]] = static_cast<int>(k * ranks / order.size());
  return rank;
}

Partition partition(const WholeMesh& whole, int ranks, Partitioner partitioner) {
  Partition parts{
      {}, std::vector<int>(ranks), {}, volumes_of(whole), large_vector<Vec3>(whole.cells())};
  for_each_on_host(whole.cells(), [&](std::size_t i) {
    parts.centre[i] = centre_of(whole.cell(i), whole.nodes.data());
  });
  parts.connections = connect(whole);
  const auto misfits = whole.is_corner_point() ? std::vector<std::pair<int, int>>()
                                               : misfits_of(whole, parts.connections);
  if (!misfits.empty()) {
    warn(
        "{}: cells {} and {} share three points of a face but not all, so nothing flows between "
        "them ({} such pairs). Unless a fault begins there, check the order of their points, or "
        "put a pyramid between a quadrilateral and two triangles",
        whole.name, whole.id[misfits[0].first], whole.id[misfits[0].second], misfits.size());
  }

  const Graph graph = graph_of(parts.connections);
  Ordering ordering = order_for_locality(graph);
  if (ordering.components > 1 && whole.is_corner_point()) {
    log_line("parts      {} falls into {} parts, between which no fluid passes", whole.name,
             ordering.components);
  } else if (ordering.components > 1) {
    warn(
        "{} falls into {} parts that share no face; if fluid should pass between them, merge the "
        "points that coincide",
        whole.name, ordering.components);
  }
  parts.order = std::move(ordering.vertices);
  const std::vector<int> rank = ranks_of(graph, parts.order, ranks, partitioner);
  for (const int owner : rank) ++parts.counts[owner];
  // A grid's own order has constant offsets, which multigrid can use.
  if (whole.is_corner_point()) std::iota(parts.order.begin(), parts.order.end(), 0);
  if (ranks > 1) {
    std::stable_sort(parts.order.begin(), parts.order.end(),
                     [&](int i, int j) { return rank[i] < rank[j]; });
  }
  const std::vector<int> row = places_in(parts.order);
  for (int& j : parts.connections.across.values) j = j == no_neighbour ? j : row[j];
  for (Connection& connection : parts.connections.listed) {
    connection.cell = row[connection.cell];
    connection.neighbour = row[connection.neighbour];
  }
  return parts;
}

/// The wanted rows of a table that rank 0 holds, with `width` items in each. Collective.
template <class T>
std::vector<T> fetch(MPI_Comm comm, const std::vector<T>& table, const std::vector<int>& wanted,
                     std::size_t width = 1) {
  const ByRank<int> asked = gather(comm, wanted);
  std::vector<std::vector<T>> answers(size_of(comm));
  for (std::size_t rank = 0; rank < answers.size(); ++rank) {
    const int* rows = asked.items.data() + asked.offsets[rank];
    const std::size_t count = asked.offsets[rank + 1] - asked.offsets[rank];
    answers[rank] = large_vector<T>(count * width);
    for_each_on_host(count, [&](std::size_t k) {
      std::copy_n(&table[rows[k] * width], width, &answers[rank][k * width]);
    });
  }
  return answers.size() == 1 ? std::move(answers[0]) : all_to_all(comm, answers).items;
}

CellRows fetch(MPI_Comm comm, const CellRows& table, const std::vector<int>& wanted) {
  const int width = global_max(comm, table.width);
  return {width, fetch(comm, table.values, wanted, width)};
}

/// Fetches the connections of this rank's cells, builds the halo, and turns rows into local
/// indices.
void take_connections(const Distribution& rows, const Connections& all,
                      const std::vector<int>& cells, Mesh& mesh) {
  CellRows& across = mesh.connections.across = fetch(rows.comm, all.across, cells);
  std::vector<std::vector<Connection>> by_owner(rows.ranks());
  for (const Connection& each : all.listed) by_owner[rows.owner(each.cell)].push_back(each);
  std::vector<Connection> listed = all_to_all(rows.comm, by_owner).items;

  const auto for_each_row = [&](const auto& visit) {
    for (int& j : across.values) {
      if (j != no_neighbour) visit(j);
    }
    for (Connection& connection : listed) {
      visit(connection.cell);
      visit(connection.neighbour);
    }
  };
  std::vector<GlobalIndex> ghosts;
  for_each_row([&](int row) {
    if (!rows.owns(row)) ghosts.push_back(row);
  });
  mesh.halo = std::make_shared<const Halo>(rows, ghosts);
  for_each_row([&](int& row) { row = mesh.halo->to_local(row); });
  mesh.connections.set_listed(std::move(listed));
}

/// Takes the nodes that this rank's cells use. They keep their order, on which face_of relies.
void take_nodes(const WholeMesh& whole, Mesh& mesh) {
  MPI_Comm comm = mesh.comm();
  std::vector<int> local(global_max(comm, static_cast<int>(whole.nodes.size())), no_node);
  for (const int node : mesh.cell_nodes.values) {
    if (node != no_node) local[node] = 0;
  }
  std::vector<int> used;
  for (std::size_t node = 0; node < local.size(); ++node) {
    if (local[node] == no_node) continue;
    local[node] = static_cast<int>(used.size());
    used.push_back(static_cast<int>(node));
  }
  for (int& node : mesh.cell_nodes.values) node = node == no_node ? node : local[node];
  mesh.nodes = fetch(comm, whole.nodes, used);

  const std::vector<int> none;
  for (int s = 0; s < static_cast<int>(whole.outline.node_sets.size()); ++s) {
    std::vector<int> nodes = broadcast(comm, rank_of(comm) == 0 ? whole.node_sets[s] : none);
    for (int& node : nodes) node = local[node];
    const auto sizes = whole.polygon_sizes.find(s);
    auto next = nodes.begin();
    for (const int size :
         broadcast(comm, sizes == whole.polygon_sizes.end() ? none : sizes->second)) {
      std::set<int> polygon(next, next + size);
      polygon.erase(no_node);
      mesh.surfaces[s].add(polygon);
      next += size;
    }
    nodes.erase(std::remove(nodes.begin(), nodes.end(), no_node), nodes.end());
    mesh.node_sets.push_back(std::move(nodes));
  }
}

void find_bounds(Mesh& mesh) {
  std::vector<double> coordinates(mesh.nodes.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t n = 0; n < coordinates.size(); ++n) coordinates[n] = mesh.nodes[n][axis];
    const Extremes range = global_extremes(mesh.comm(), coordinates);
    mesh.lower[axis] = range.min;
    mesh.upper[axis] = range.max;
  }
}

}  // namespace

void share_outline(MPI_Comm comm, MeshOutline& outline) {
  for (std::vector<std::string>* names : {&outline.blocks, &outline.node_sets, &outline.arrays}) {
    const std::string own = fmt::format("{}", fmt::join(*names, "\n"));
    const std::vector<char> text = broadcast(comm, std::vector<char>(own.begin(), own.end()));
    *names = split({text.data(), text.size()}, "\n");
  }
  outline.components = broadcast(comm, outline.components);
  outline.checksum = broadcast(comm, std::vector{outline.checksum}).front();
}

Mesh distribute_mesh(MPI_Comm comm, const WholeMesh& whole, Partitioner partitioner) {
  Partition parts;
  on_first_rank(comm, [&] { parts = partition(whole, size_of(comm), partitioner); });
  const Distribution rows = distribute(comm, fetch(comm, parts.counts, {rank_of(comm)}).front());
  std::vector<int> cells(rows.owned());
  std::iota(cells.begin(), cells.end(), rows.first());
  cells = fetch(comm, parts.order, cells);

  Mesh mesh;
  take_connections(rows, parts.connections, cells, mesh);
  mesh.grid_size = broadcast(comm, std::vector{whole.grid_size}).front();
  mesh.types = fetch(comm, whole.types, cells);
  mesh.cell_nodes = fetch(comm, whole.cell_nodes, cells);
  take_nodes(whole, mesh);
  find_bounds(mesh);
  mesh.tree = CellTree(mesh.cell_nodes, mesh.nodes);
  mesh.id = fetch(comm, whole.id, cells);
  mesh.volume = fetch(comm, parts.volume, cells);
  const std::vector<double> none;
  for (std::size_t a = 0; a < whole.outline.components.size(); ++a) {
    mesh.arrays.push_back(
        fetch(comm, rows.rank == 0 ? whole.arrays[a] : none, cells, whole.outline.components[a]));
  }

  const std::vector<int> ghosts =
      fetch(comm, parts.order, {mesh.halo->ghosts().begin(), mesh.halo->ghosts().end()});
  cells.insert(cells.end(), ghosts.begin(), ghosts.end());
  mesh.centre = fetch(comm, parts.centre, cells);
  mesh.block = fetch(comm, whole.block, cells);
  return mesh;
}

}  // namespace flow3d
