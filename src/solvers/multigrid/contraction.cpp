#include "solvers/multigrid/aggregates.hpp"
#include "solvers/multigrid/rows.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// One thread makes one coarse row, always in the same order.
template <class Rows>
struct Contract {
  Rows fine;
  const float* leak;
  int width;
  const int* members;
  const int* aggregate_of;
  GraphRows coarse;
  float* coarse_leak;

  static KOKKOS_FUNCTION void add(GraphRows::Row& row, Edge edge) {
    for (int k = 0; k < row.length; ++k) {
      if (row[k].to != edge.to) continue;
      row[k].t += edge.t;
      return;
    }
    row.add(edge);
  }

  KOKKOS_FUNCTION void operator()(int I) const {
    GraphRows::Row sum = coarse.open(I);
    float s = 0;
    for (int m = 0; m < width; ++m) {
      const int i = members[static_cast<std::size_t>(I) * width + m];
      if (i < 0) continue;
      s += leak[i];
      for_each_edge(
          fine, i, [&](int j) { return aggregate_of[j]; },
          [&](Edge edge, int J) {
            if (!exists(edge) || J == I) return;
            if (J < 0) {
              s += edge.t;
            } else {
              add(sum, {J, edge.t});
            }
          });
    }
    coarse.close(I, sum);
    coarse_leak[I] = s;
  }
};

/// The same sums, by a warp for each coarse row. A thread alone searches its row
/// once for each edge, and waits for memory at every step.
struct ContractByLanes {
  static constexpr int leaks = -1, nowhere = -2;

  Contract<GraphRows> plain;
  int count;
  int scratch_bytes;  ///< Of the team.

  /// Fine edge k of the aggregate, leading to an aggregate, or to one of the two above.
  KOKKOS_FUNCTION Edge fetch(int I, const int* members, int k) const {
    for (int m = 0;; ++m) {
      if (members[m] < 0) continue;
      const int length = plain.fine.lengths[members[m]];
      if (k >= length) {
        k -= length;
        continue;
      }
      const Edge edge = plain.fine[members[m]][k];
      const int J = plain.aggregate_of[edge.to];
      return {exists(edge) && J != I ? J : nowhere, edge.t};
    }
  }

  /// The first edge to each aggregate collects the others, which then lead nowhere.
  static KOKKOS_FUNCTION Edge collect(const Edge* found, int edges, int k) {
    Edge sum{found[k].to, 0};
    bool first = true;
    for (int m = 0; m < edges && sum.to != nowhere; ++m) {
      const Edge other = found[m];
      sum.t += other.to == sum.to ? other.t : 0;
      first = first && (other.to != sum.to || m >= k);
    }
    return {first ? sum.to : nowhere, sum.t};
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int I = team.league_rank() * team.team_size() + team.team_rank();
    if (I >= count) return;
    const int* members = plain.members + static_cast<std::size_t>(I) * plain.width;
    int edges = 0;
    float s = 0;
    for (int m = 0; m < plain.width; ++m) {
      const int i = members[m];
      edges += i < 0 ? 0 : plain.fine.lengths[i];
      s += i < 0 ? 0 : plain.leak[i];
    }
    const int capacity = scratch_bytes / edge_bytes / team.team_size();
    if (edges > capacity) return Kokkos::single(Kokkos::PerThread(team), [&] { plain(I); });

    Edge* found = static_cast<Edge*>(team.team_scratch(0).get_shmem(scratch_bytes)) +
                  2 * capacity * team.team_rank();
    Edge* sums = found + capacity;
    const auto each = Kokkos::ThreadVectorRange(team, edges);
    Kokkos::parallel_for(each, [&](int k) { found[k] = fetch(I, members, k); });
    Kokkos::single(Kokkos::PerThread(team), [&] {
      plain.coarse.lengths[I] = 0;
      plain.coarse_leak[I] = s;
    });

    Kokkos::parallel_for(each, [&](int k) { sums[k] = collect(found, edges, k); });

    const GraphRows::Row row = plain.coarse.open(I);
    Kokkos::parallel_scan(each, [&](int k, int& length, bool last_pass) {
      const Edge sum = sums[k];
      if (last_pass && sum.to >= 0) row[length] = sum;
      if (last_pass && sum.to == leaks) plain.coarse_leak[I] = s + sum.t;
      length += sum.to >= 0 ? 1 : 0;
      if (last_pass && k + 1 == edges) plain.coarse.lengths[I] = length;
    });
  }
};

template <class Rows>
void run(const Contract<Rows>& kernel, int count) {
  if constexpr (config::has_gpu && std::is_same_v<Rows, GraphRows>) {
    // With more rows than this, one thread each is enough to hide the waiting.
    if (count < (kernel.width == 2 ? 30'000 : 500'000)) {
      const TeamShape shape = contraction_team(count, kernel.width, limits());
      return device::parallel_for("multigrid::contract",
                                  teams(divide_up(count, shape.threads), shape),
                                  ContractByLanes{kernel, count, shape.scratch_bytes});
    }
  }
  for_each("multigrid::contract", count, kernel);
}

}  // namespace kernels

void contract(const Edges& edges, const Array<float>& leak, const Aggregates& aggregates,
              const Graph& coarse, const Array<float>& coarse_leak) {
  with_rows(edges, [&](auto rows) {
    kernels::run(kernels::Contract<decltype(rows)>{rows, leak.data(), aggregates.width,
                                                   aggregates.members.data(), aggregates.of.data(),
                                                   rows_of(coarse), coarse_leak.data()},
                 aggregates.count);
  });
}

}  // namespace flow3d::multigrid
