#include "solvers/multigrid/border.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "solvers/multigrid/border_kernels.hpp"

namespace flow3d::multigrid {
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
std::vector<GlobalIndex> aggregates_of_ghosts(const Border& fine,
                                              const Array<const int>& aggregate_of,
                                              GlobalIndex first_aggregate, Arena& arena) {
  std::vector<double> numbers;
  for (const int aggregate : pick(aggregate_of, fine.halo->exported(), arena)) {
    numbers.push_back(aggregate < 0 ? -1 : static_cast<double>(first_aggregate + aggregate));
  }
  fine.halo->trade(arena.take_copy(numbers), fine.ghosts);
  numbers = to_host(fine.ghosts);
  return {numbers.begin(), numbers.end()};
}

}  // namespace

Border make_border(std::shared_ptr<const Halo> halo, std::vector<Link> links, Arena& arena) {
  Border border;
  border.halo = std::move(halo);
  border.outgoing = arena.take<double>(border.halo->exported().size());
  border.ghosts = arena.take<double>(border.halo->ghosts().size());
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

  border.rows = arena.take_copy(rows);
  border.offsets = arena.take_copy(offsets);
  border.columns = arena.take_copy(columns);
  border.t = arena.take<float>(columns.size());
  border.source_offsets = arena.take_copy(source_offsets);
  border.sources = arena.take_copy(sources);
  border.flow = arena.take<double>(border.halo->owned());
  border.has_row = arena.take<std::uint8_t>(border.halo->owned());
  mark_rows(border);
  return border;
}

Border coarsen(const Border& fine, const Array<const int>& aggregate_of, int aggregates,
               Arena& arena) {
  const Distribution coarse = distribute(fine.halo->distribution().comm, aggregates);
  const std::vector<GlobalIndex> of_ghost =
      aggregates_of_ghosts(fine, aggregate_of, coarse.first(), arena);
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
  ends = pick(aggregate_of, arena.take_copy(ends), arena);

  std::vector<Link> links;
  for (const auto& [i, j, edge] : fine.links) {
    const int from = ends[2 * edge];
    int to = ends[2 * edge + 1];
    if (from < 0 || (j < owned && to == from)) continue;
    if (j >= owned) to = of_ghost[j - owned] < 0 ? -1 : halo->to_local(of_ghost[j - owned]);
    links.push_back({from, to < 0 ? from : to, edge});
  }
  return make_border(halo, std::move(links), arena);
}

}  // namespace flow3d::multigrid
