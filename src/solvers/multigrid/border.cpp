#include "solvers/multigrid/border.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// values[index_k], on the host.
std::vector<int> pick(const Space& space, const Array<const int>& values,
                      const Array<const int>& index, Arena& arena) {
  if (index.size() == 0) return {};
  const Array<int> picked = arena.take<int>("border::picked", index.size());
  const auto from = view(values);
  const auto at = view(index);
  const auto to = view(picked);
  device::parallel_for(
      "multigrid::pick", range(space, index.size()), KOKKOS_LAMBDA(int k) { to(k) = from(at(k)); });
  return to_host(picked);
}

void clear(const Space& space, const Array<float>& values) {
  const auto all = view(values);
  device::parallel_for(
      "multigrid::clear_border", range(space, all.size()), KOKKOS_LAMBDA(int i) { all(i) = 0; });
}

}  // namespace kernels

namespace {

bool same_ends(const Link& a, const Link& b) { return a.from == b.from && a.to == b.to; }

/// The links of one row, once they are sorted.
struct Stretch {
  std::size_t begin, end;
  int edges;
};

std::vector<Stretch> find_rows(const std::vector<Link>& links) {
  std::vector<Stretch> rows;
  for (std::size_t k = 0; k < links.size(); ++k) {
    if (k == 0 || links[k].from != links[k - 1].from) rows.push_back({k, k, 0});
    ++rows.back().end;
    if (k == 0 || !same_ends(links[k], links[k - 1])) ++rows.back().edges;
  }
  return rows;
}

/// The aggregate of each ghost, among those of all ranks, or -1.
std::vector<GlobalIndex> aggregates_of_ghosts(const Space& space, const Halo& fine,
                                              const Array<const int>& aggregate_of,
                                              const Distribution& coarse, Arena& arena) {
  const Array<int> outgoing = arena.take_copy(
      "border::aggregates", kernels::pick(space, aggregate_of, fine.exported(), arena));
  const Array<int> incoming = arena.take<int>("border::aggregates", fine.ghosts().size());
  fine.begin(space, outgoing, incoming);
  fine.end();
  std::vector<GlobalIndex> numbers;
  for (const int aggregate : to_host(incoming)) {
    const int owner = fine.distribution().owner(fine.ghosts()[numbers.size()]);
    numbers.push_back(aggregate < 0 ? -1 : coarse.starts[owner] + aggregate);
  }
  return numbers;
}

}  // namespace

Border make_border(const Space& space, std::shared_ptr<const Halo> halo, std::vector<Link> links,
                   Arena& arena) {
  Border border;
  border.halo = std::move(halo);
  border.outgoing = arena.take<float>("border::outgoing", border.halo->exported().size());
  border.ghosts = arena.take<float>("border::ghosts", border.halo->ghosts().size());
  if (links.empty()) return border;

  std::sort(links.begin(), links.end(), [](const Link& a, const Link& b) {
    return std::tie(a.from, a.to, a.source) < std::tie(b.from, b.to, b.source);
  });
  std::vector<Stretch> stretches = find_rows(links);
  const auto is_short = [](const Stretch& row) { return row.edges <= longest_short_row; };
  border.short_rows = static_cast<int>(
      std::stable_partition(stretches.begin(), stretches.end(), is_short) - stretches.begin());

  std::vector<int> rows;
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<int> source_offsets;
  std::vector<int> sources;
  for (const Stretch& row : stretches) {
    for (std::size_t k = row.begin; k < row.end; ++k) {
      if (k == row.begin || !same_ends(links[k], links[k - 1])) {
        border.links.push_back({links[k].from, links[k].to, static_cast<int>(columns.size())});
        columns.push_back(links[k].to);
        source_offsets.push_back(static_cast<int>(sources.size()));
      }
      sources.push_back(links[k].source);
    }
    rows.push_back(links[row.begin].from);
    offsets.push_back(static_cast<int>(columns.size()));
  }
  source_offsets.push_back(static_cast<int>(sources.size()));

  border.rows = arena.take_copy("border::rows", rows);
  border.offsets = arena.take_copy("border::offsets", offsets);
  border.columns = arena.take_copy("border::columns", columns);
  border.t = arena.take<float>("border::t", columns.size());
  border.source_offsets = arena.take_copy("border::source_offsets", source_offsets);
  border.sources = arena.take_copy("border::sources", sources);
  border.conductances = arena.take<float>("border::conductances", border.halo->owned());
  kernels::clear(space, border.conductances);
  return border;
}

Border coarsen(const Space& space, const Border& fine, const Array<const int>& aggregate_of,
               int aggregates, Arena& arena) {
  const Distribution coarse = distribute_like(fine.halo->distribution(), aggregates);
  const std::vector<GlobalIndex> of_ghost =
      aggregates_of_ghosts(space, *fine.halo, aggregate_of, coarse, arena);
  std::vector<GlobalIndex> ghosts;
  std::copy_if(of_ghost.begin(), of_ghost.end(), std::back_inserter(ghosts),
               [](GlobalIndex aggregate) { return aggregate >= 0; });
  const auto halo = std::make_shared<const Halo>(coarse, std::move(ghosts));

  const int owned = fine.halo->owned();
  std::vector<int> ends;
  for (const Link& link : fine.links) {
    ends.push_back(link.from);
    ends.push_back(link.to < owned ? link.to : link.from);
  }
  ends = kernels::pick(space, aggregate_of, arena.take_copy("border::ends", ends), arena);

  std::vector<Link> links;
  for (const auto& [i, j, edge] : fine.links) {
    const int from = ends[2 * edge];
    int to = ends[2 * edge + 1];
    if (from < 0 || (j < owned && to == from)) continue;
    if (j >= owned) to = of_ghost[j - owned] < 0 ? -1 : halo->to_local(of_ghost[j - owned]);
    links.push_back({from, to < 0 ? from : to, edge});
  }
  return make_border(space, halo, std::move(links), arena);
}

template <class T>
void sum_sources(const Space& space, const Border& border, T factor, const Array<T>& values,
                 const Array<float>& row_sum) {
  const auto offsets = view(border.source_offsets);
  const auto sources = view(border.sources);
  const auto columns = view(border.columns);
  const auto a = view(values);
  const auto t = view(border.t);
  const auto s = view(row_sum);
  const auto conductances = view(border.conductances);
  sum_along_border(
      "multigrid::sum_sources", space, border,
      KOKKOS_LAMBDA(int i, int k) {
        T sum = 0;
        for (int m = offsets(k); m < offsets(k + 1); ++m) sum += factor * a(sources(m));
        t(k) = columns(k) == i ? 0 : static_cast<float>(sum);
        if (columns(k) == i) s(i) += static_cast<float>(sum);
        return static_cast<double>(at_least(t(k), 0.0F));
      },
      KOKKOS_LAMBDA(int i, double sum) { conductances(i) = static_cast<float>(sum); });
}

template void sum_sources(const Space&, const Border&, float, const Array<float>&,
                          const Array<float>&);
template void sum_sources(const Space&, const Border&, double, const Vector&, const Array<float>&);

}  // namespace flow3d::multigrid
