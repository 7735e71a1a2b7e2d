#include "solvers/multigrid/host_graph.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/collective.hpp"

namespace flow3d::multigrid {
namespace {

/// What other ranks have for this one's rows, by row.
std::vector<Entry> exchange_ghost_rows(const HostCsr& terms, const Halo& rows,
                                       const Halo& columns) {
  const Distribution& owners = rows.distribution();
  std::vector<std::vector<Entry>> outgoing(owners.ranks());
  for (int i = rows.owned(); i < terms.rows(); ++i) {
    const GlobalIndex row = rows.to_global(i);
    std::vector<Entry>& message = outgoing[owners.owner(row)];
    terms.for_each_in(i, [&](int j, double a) {
      message.push_back({row, columns.to_global(j), a});
    });
  }
  std::vector<Entry> received = all_to_all(owners.comm, outgoing).items;
  std::stable_sort(received.begin(), received.end(),
                   [](const Entry& a, const Entry& b) { return a.row < b.row; });
  return received;
}

/// edges(i, use) calls use(edge) for the edges of node i that are not on the border.
template <class Edges>
Graph make_graph(const LevelMatrix& A, const Edges& edges) {
  const std::vector<float> row_sum = to_host(A.row_sum);
  const std::vector<float> border = to_host(A.border.t);
  const std::vector<Link>& links = A.border.links;
  std::vector<std::size_t> first_link(A.nodes, links.size());
  for (std::size_t k = links.size(); k-- > 0;) first_link[links[k].from] = k;

  RowBuilder graph(A.border.halo->owned_and_ghosts());
  for (int i = 0; i < A.nodes; ++i) {
    const auto add = [&](Edge edge) {
      if (edge.to != i && exists(edge)) graph.add(edge.to, edge.t);
    };
    graph.add(i, row_sum[i]);
    edges(i, add);
    for (std::size_t k = first_link[i]; k < links.size() && links[k].from == i; ++k)
      add({links[k].to, border[k]});
    graph.end_row();
  }
  return {graph.take(), A.border.halo};
}

/// It has -t_ij off the diagonal. The diagonal is left as it is, since a row sum that was found
/// from it would be mostly rounding.
Matrix couplings_of(const Space& space, const Graph& A, Arena& arena) {
  std::vector<double> values(A.values.size());
  std::transform(A.values.begin(), A.values.end(), values.begin(), std::negate<>());
  return {A.halo->distribution(),
          A.halo,
          arena.take_copy("multigrid::offsets", A.offsets),
          arena.take_copy("multigrid::columns", A.columns),
          arena.take_copy("multigrid::values", values),
          space};
}

void fill_level(const Graph& A, const Matrix& couplings, LevelMatrix& level, Arena& arena) {
  take_values(couplings, 1, level, arena);
  std::vector<float> row_sum(A.rows());
  for (int i = 0; i < A.rows(); ++i)
    A.for_each_in(i, [&](int j, double s) { row_sum[i] += j == i ? static_cast<float>(s) : 0; });
  copy_in(row_sum, level.row_sum);
}

}  // namespace

HostCsr transposed(const HostCsr& A, int rows, int columns) {
  const int entries = A.offsets[rows];
  HostCsr T{std::vector<int>(columns + 2), std::vector<int>(entries), std::vector<double>(entries)};
  for (int k = 0; k < entries; ++k) ++T.offsets[A.columns[k] + 2];
  std::partial_sum(T.offsets.begin(), T.offsets.end(), T.offsets.begin());
  for (int i = 0; i < rows; ++i) {
    A.for_each_in(i, [&](int j, double a) {
      const int k = T.offsets[j + 1]++;
      T.columns[k] = i;
      T.values[k] = a;
    });
  }
  T.offsets.pop_back();
  return T;
}

std::shared_ptr<const Halo> halo_for(const Distribution& rows, const Numbers& wanted) {
  Numbers ghosts;
  std::copy_if(wanted.begin(), wanted.end(), std::back_inserter(ghosts),
               [&](GlobalIndex i) { return i != no_index && !rows.owns(i); });
  return std::make_shared<const Halo>(rows, std::move(ghosts));
}

HostMatrix sum_ghost_rows(const HostCsr& terms, const Halo& rows, const Halo& columns,
                          Numbers further_ghosts) {
  const std::vector<Entry> received = exchange_ghost_rows(terms, rows, columns);
  std::vector<bool> is_used(columns.owned_and_ghosts());
  for (int k = 0; k < terms.offsets[rows.owned()]; ++k) is_used[terms.columns[k]] = true;
  for (int j = columns.owned(); j < columns.owned_and_ghosts(); ++j) {
    if (is_used[j]) further_ghosts.push_back(columns.to_global(j));
  }
  for (const Entry& entry : received) further_ghosts.push_back(entry.column);
  const auto halo = halo_for(columns.distribution(), further_ghosts);
  std::vector<int> renumbered(is_used.size());
  for (int j = 0; j < columns.owned_and_ghosts(); ++j)
    renumbered[j] = is_used[j] ? halo->to_local(columns.to_global(j)) : -1;

  RowBuilder sum(halo->owned_and_ghosts());
  auto next = received.begin();
  for (int i = 0; i < rows.owned(); ++i) {
    terms.for_each_in(i, [&](int j, double a) { sum.add(renumbered[j], a); });
    for (; next != received.end() && next->row == rows.to_global(i); ++next)
      sum.add(halo->to_local(next->column), next->value);
    sum.end_row();
  }
  return {sum.take(), halo};
}

Graph graph_of(const LevelMatrix& A) {
  if (const Stencil* stencil = std::get_if<Stencil>(&A.edges)) {
    const std::vector<float> t = to_host(stencil->t);
    return make_graph(A, [&](int i, const auto& use) {
      for (int k = 0; k < Stencil::arms; ++k) {
        const int j = i + stencil->offsets[k];
        if (0 <= j && j < A.nodes) use({j, t[k * A.row_sum.size() + i]});
      }
    });
  }
  const auto& stored = std::get<SlicedEll>(A.edges);
  const std::vector<int> starts = to_host(stored.starts);
  const std::vector<int> lengths = to_host(stored.lengths);
  const std::vector<Edge> edges = to_host(stored.edges);
  return make_graph(A, [&](int i, const auto& use) {
    for (int k = 0; k < lengths[i]; ++k)
      use(edges[(starts[i / slice_height] + k) * slice_height + i % slice_height]);
  });
}

Graph symmetric_part(const Graph& A) {
  const int nodes = A.halo->owned_and_ghosts();
  const HostCsr mirrored = transposed(A, A.rows(), nodes);
  RowBuilder mean(nodes);
  for (int i = 0; i < nodes; ++i) {
    if (i < A.rows()) mean.add(0.5, A, i);
    mean.add(0.5, mirrored, i);
    mean.end_row();
  }
  return sum_ghost_rows(mean.take(), *A.halo, *A.halo);
}

LevelMatrix level_from(const Space& space, const Graph& A, Arena& arena) {
  const Matrix couplings = couplings_of(space, A, arena);
  LevelMatrix level = take_pattern(couplings, Format::sliced_ell, arena);
  fill_level(A, couplings, level, arena);
  return level;
}

void take_values(const Graph& A, LevelMatrix& level, Arena& arena) {
  fill_level(A, couplings_of(level.space, A, arena), level, arena);
}

}  // namespace flow3d::multigrid
