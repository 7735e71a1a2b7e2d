// A level that is too small to be worth its messages is copied whole to every rank, and each rank
// carries on from there alone.

#include <algorithm>
#include <numeric>

#include "runtime/collective.hpp"
#include "solvers/multigrid/level.hpp"

namespace flow3d::multigrid {
namespace {

struct Coupling {
  int column;
  double value;
};

/// In global indices, with the diagonal.
std::vector<std::vector<Coupling>> own_rows(const LevelMatrix& A) {
  const auto& stored = std::get<SlicedEll>(A.edges);
  const std::vector<int> starts = to_host(stored.starts);
  const std::vector<int> lengths = to_host(stored.lengths);
  const std::vector<Edge> edges = to_host(stored.edges);
  const std::vector<float> row_sum = to_host(A.row_sum);
  const std::vector<float> border = to_host(A.border.t);

  std::vector<std::vector<Coupling>> rows(A.nodes);
  const auto global = [&](int i) { return static_cast<int>(A.border.halo->to_global(i)); };
  const auto add = [&](int i, Edge edge) {
    rows[i].front().value += edge.t;
    if (edge.to != i) rows[i].push_back({global(edge.to), -edge.t});
  };
  for (int i = 0; i < A.nodes; ++i) {
    rows[i].push_back({global(i), row_sum[i]});
    for (int k = 0; k < lengths[i]; ++k) {
      add(i, edges[(starts[i / slice_height] + k) * slice_height + i % slice_height]);
    }
  }
  for (const auto& [i, j, edge] : A.border.links) add(i, {j, border[edge]});
  return rows;
}

}  // namespace

Matrix replicate(const LevelMatrix& A, Arena& arena) {
  std::vector<int> lengths;
  std::vector<int> columns;
  std::vector<double> values;
  for (std::vector<Coupling>& row : own_rows(A)) {
    std::sort(row.begin(), row.end(), [](auto a, auto b) { return a.column < b.column; });
    lengths.push_back(static_cast<int>(row.size()));
    for (const Coupling& coupling : row) {
      columns.push_back(coupling.column);
      values.push_back(coupling.value);
    }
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
