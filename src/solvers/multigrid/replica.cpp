// A level that is too small to be worth its messages is copied whole to every rank, and each rank
// carries on from there alone.

#include <algorithm>
#include <numeric>

#include "runtime/collective.hpp"
#include "solvers/multigrid/level.hpp"

namespace flow3d::multigrid {

std::vector<Entry> graph_of(const LevelMatrix& A) {
  const Halo& halo = *A.border.halo;
  const std::vector<float> row_sum = to_host(A.row_sum);
  std::vector<Entry> graph;
  const auto add = [&](int i, Edge edge) {
    if (edge.to != i && exists(edge))
      graph.push_back({halo.to_global(i), halo.to_global(edge.to), edge.t});
  };
  for (int i = 0; i < A.nodes; ++i)
    graph.push_back({halo.to_global(i), halo.to_global(i), row_sum[i]});
  if (const Stencil* stencil = std::get_if<Stencil>(&A.edges)) {
    const std::vector<float> t = to_host(stencil->t);
    for (int k = 0; k < Stencil::arms; ++k) {
      for (int i = 0; i < A.nodes; ++i) {
        const int j = i + stencil->offsets[k];
        if (0 <= j && j < A.nodes) add(i, {j, t[k * row_sum.size() + i]});
      }
    }
  } else {
    const auto& stored = std::get<SlicedEll>(A.edges);
    const std::vector<int> starts = to_host(stored.starts);
    const std::vector<int> lengths = to_host(stored.lengths);
    const std::vector<Edge> edges = to_host(stored.edges);
    for (int i = 0; i < A.nodes; ++i) {
      for (int k = 0; k < lengths[i]; ++k)
        add(i, edges[(starts[i / slice_height] + k) * slice_height + i % slice_height]);
    }
  }
  const std::vector<float> border = to_host(A.border.t);
  for (const auto& [i, j, edge] : A.border.links) add(i, {j, border[edge]});
  return graph;
}

void graph_to_matrix(const Distribution& rows, std::vector<Entry>& entries) {
  std::vector<double> conductance(rows.owned());
  for (Entry& entry : entries) {
    if (entry.row == entry.column) continue;
    conductance[entry.row - rows.first()] += entry.value;
    entry.value = -entry.value;
  }
  for (Entry& entry : entries) {
    if (entry.row == entry.column) entry.value += conductance[entry.row - rows.first()];
  }
}

Matrix replicate(const LevelMatrix& A, Arena& arena) {
  std::vector<Entry> entries = graph_of(A);
  graph_to_matrix(A.distribution(), entries);
  std::sort(entries.begin(), entries.end(), comes_before);
  std::vector<int> lengths(A.nodes);
  std::vector<int> columns;
  std::vector<double> values;
  for (const Entry& entry : entries) {
    ++lengths[entry.row - A.distribution().first()];
    columns.push_back(static_cast<int>(entry.column));
    values.push_back(entry.value);
  }

  MPI_Comm comm = A.distribution().comm;
  lengths = all_gather(comm, lengths).items;
  std::vector<int> offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  const Distribution alone = distribute(MPI_COMM_SELF, static_cast<int>(lengths.size()));
  return {alone,
          std::make_shared<const Halo>(alone, std::vector<GlobalIndex>()),
          arena.take_copy("replica::offsets", offsets),
          arena.take_copy("replica::columns", all_gather(comm, columns).items),
          arena.take_copy("replica::values", all_gather(comm, values).items),
          A.space};
}

void gather_right_side(const Level& level, const Level& replica, std::vector<float>& buffer) {
  const Distribution& rows = level.A.distribution();
  const std::vector<int> starts(rows.starts.begin(), rows.starts.end());
  std::vector<int> counts(starts.size());
  std::adjacent_difference(starts.begin(), starts.end(), counts.begin());

  buffer.resize(replica.y.size());
  device::copy_out(level.y.data(), buffer.data() + rows.first(), level.y.size() * sizeof(float));
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_FLOAT, buffer.data(), &counts[1], starts.data(), MPI_FLOAT,
                 rows.comm);
  device::copy_in(buffer.data(), replica.y.data(), buffer.size() * sizeof(float));
}

}  // namespace flow3d::multigrid
