// The coarse matrix of plain aggregation:
//
//     t_IJ = sum of t_ij over i in I and j in J,      s_I = sum of s_i over i in I.
//
// It reads each fine row once, with 4 more bytes for each node's aggregate, and is bound by
// latency.

#include "solvers/multigrid/coarsening.hpp"
#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// One thread makes one coarse row, always in the same order.
template <class Rows>
struct GalerkinRow {
  GalerkinRow(Rows fine_rows, const Array<float>& fine_sums, const Aggregates& aggregates,
              const SlicedEll& coarse_edges, const Array<float>& coarse_sums)
      : fine(std::move(fine_rows)),
        coarse(coarse_edges),
        row_sum(view(fine_sums)),
        coarse_row_sum(view(coarse_sums)),
        members(view(aggregates.members, aggregates.width)),
        aggregate_of(view(aggregates.of)) {}

  static KOKKOS_FUNCTION void add(EllRows::Row& row, Edge edge) {
    for (int k = 0; k < row.length; ++k) {
      if (row[k].to != edge.to) continue;
      row[k].t += edge.t;
      return;
    }
    row.add(edge);
  }

  KOKKOS_FUNCTION void operator()(int I) const {
    EllRows::Row sum = coarse.open(I);
    float s = 0;
    for (int m = 0; m < members.extent_int(1); ++m) {
      const int i = members(I, m);
      if (i < 0) continue;
      s += row_sum(i);
      for_each_edge(
          fine, i, [&](int j) { return aggregate_of(j); },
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
    coarse_row_sum(I) = s;
  }

  Rows fine;
  EllRows coarse;
  View<const float> row_sum;
  View<float> coarse_row_sum;
  View2D<const int> members;
  View<const int> aggregate_of;
};

/// A GPU's form: the same sums, by a warp for each coarse row. A thread alone searches its row once
/// for each edge, and waits for memory at every step.
struct GalerkinRowByWarp {
  // In place of the aggregate that an edge leads to.
  static constexpr int no_aggregate = -1, dropped = -2;

  GalerkinRow<EllRows> plain;
  int capacity;  ///< The fine edges that a warp has room for.

  /// Fine edge k of aggregate I, with the aggregate that it leads to.
  KOKKOS_FUNCTION Edge fetch(int I, int k) const {
    for (int m = 0;; ++m) {
      const int i = plain.members(I, m);
      if (i < 0) continue;
      const int length = plain.fine.lengths(i);
      if (k >= length) {
        k -= length;
        continue;
      }
      const Edge edge = plain.fine[i][k];
      const int J = plain.aggregate_of(edge.to);
      return {exists(edge) && J != I ? J : dropped, edge.t};
    }
  }

  /// The first edge to each aggregate collects the others, which are then dropped.
  static KOKKOS_FUNCTION Edge collect(const ScratchView<Edge**>& found, int warp, int edges,
                                      int k) {
    Edge sum{found(warp, k).to, 0};
    bool first = true;
    for (int m = 0; m < edges && sum.to != dropped; ++m) {
      const Edge other = found(warp, m);
      sum.t += other.to == sum.to ? other.t : 0;
      first = first && (other.to != sum.to || m >= k);
    }
    return {first ? sum.to : dropped, sum.t};
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int warp = team.team_rank();
    const int I = team.league_rank() * team.team_size() + warp;
    if (I >= plain.members.extent_int(0)) return;
    int edges = 0;
    float s = 0;
    for (int m = 0; m < plain.members.extent_int(1); ++m) {
      const int i = plain.members(I, m);
      edges += i < 0 ? 0 : plain.fine.lengths(i);
      s += i < 0 ? 0 : plain.row_sum(i);
    }
    if (edges > capacity) return Kokkos::single(Kokkos::PerThread(team), [&] { plain(I); });

    const ScratchView<Edge**> found(team.team_scratch(0), team.team_size(), capacity);
    const ScratchView<Edge**> sums(team.team_scratch(0), team.team_size(), capacity);
    const auto each = Kokkos::ThreadVectorRange(team, edges);
    Kokkos::parallel_for(each, [&](int k) { found(warp, k) = fetch(I, k); });
    Kokkos::single(Kokkos::PerThread(team), [&] {
      plain.coarse.lengths(I) = 0;
      plain.coarse_row_sum(I) = s;
    });

    Kokkos::parallel_for(each, [&](int k) { sums(warp, k) = collect(found, warp, edges, k); });

    const EllRows::Row row = plain.coarse.open(I);
    Kokkos::parallel_scan(each, [&](int k, int& length, bool last_pass) {
      const Edge sum = sums(warp, k);
      if (last_pass && sum.to >= 0) row[length] = sum;
      if (last_pass && sum.to == no_aggregate) plain.coarse_row_sum(I) = s + sum.t;
      length += sum.to >= 0 ? 1 : 0;
      if (last_pass && k + 1 == edges) plain.coarse.close(I, {row.edges, row.first, length});
    });
  }
};

#if !FLOW3D_HAS_GPU
/// A CPU's form: the same sums without a search, whose end no processor can predict. A small hash
/// table says where the row has each aggregate, and only a collision leaves it to the plain form.
template <class Rows>
struct GalerkinRowsByTable {
  static constexpr int slots = 1024;

  struct Slot {
    int row = -1;  ///< That last used it.
    Edge sum{};
  };

  GalerkinRow<Rows> plain;

  void operator()(int first, int end) const {
    std::array<Slot, slots> table{};
    std::array<int, slots + 1> used{};
    for (int I = first; I < end; ++I) {
      int length = 0;
      bool collides = false;
      float s = 0;
      for (int m = 0; m < plain.members.extent_int(1); ++m) {
        const int i = plain.members(I, m);
        if (i < 0) continue;
        s += plain.row_sum(i);
        for_each_edge(
            plain.fine, i, [&](int j) { return plain.aggregate_of(j); },
            [&](Edge edge, int aggregate) {
              if (aggregate < 0) s += edge.t;
              const int J = (exists(edge) & (aggregate >= 0)) ? aggregate : I;
              const int place = static_cast<int>(J * 0x9E3779B1U >> 22U);
              Slot& slot = table[place];
              const bool is_old = slot.row == I;
              collides |= is_old & (slot.sum.to != J);
              slot = {I, {J, static_cast<float>(is_old) * slot.sum.t + edge.t}};
              used[length] = place;
              length += !is_old & (J != I);
            });
      }
      if (collides) {
        plain(I);
        continue;
      }
      EllRows::Row row = plain.coarse.open(I);
      for (int k = 0; k < length; ++k) row.add(table[used[k]].sum);
      plain.coarse.close(I, row);
      plain.coarse_row_sum(I) = s;
    }
  }
};
#endif

template <class Rows>
void launch(const Space& space, const GalerkinRow<Rows>& kernel, const Aggregates& aggregates) {
  const int count = aggregates.count;
  if constexpr (std::is_same_v<Rows, EllRows>) {
    // With more rows than this, one thread each is enough to hide the waiting on an H100.
    if (space.gpu_kernels && count < (aggregates.width == 2 ? 30'000 : 500'000)) {
      const TeamShape shape = galerkin_team(count, aggregates.width, limits());
      return device::parallel_for(
          "multigrid::galerkin_product", teams(space, divide_up(count, shape.threads), shape),
          GalerkinRowByWarp{kernel, shape.scratch_bytes / edge_bytes / shape.threads});
    }
  }
#if !FLOW3D_HAS_GPU
  if (!space.gpu_kernels) {
    return for_each_block("multigrid::galerkin_product", space, count, 1024,
                          GalerkinRowsByTable<Rows>{kernel});
  }
#endif
  device::parallel_for("multigrid::galerkin_product", range(space, count), kernel);
}

}  // namespace kernels

void galerkin_product(const Space& space, const Edges& edges, const Array<float>& row_sum,
                      const Aggregates& aggregates, const SlicedEll& coarse,
                      const Array<float>& coarse_row_sum) {
  with_rows(edges, [&](const auto& rows) {
    kernels::launch(space, kernels::GalerkinRow(rows, row_sum, aggregates, coarse, coarse_row_sum),
                    aggregates);
  });
}

}  // namespace flow3d::multigrid
