#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/host_loops.hpp"
#include "flow/model.hpp"

namespace flow3d {
namespace {

/// The columns that wells add to some of this rank's rows.
using Links = std::map<int, std::set<GlobalIndex>>;

GlobalIndex renumbered(GlobalIndex cell, const Distribution& cells, const Distribution& rows) {
  const int owner = cells.owner(cell);
  return rows.starts[owner] + cell - cells.starts[owner];
}

Distribution number_wells(const Distribution& cells, const std::vector<Completion>& completions,
                          Pattern& pattern) {
  std::vector<int> owners;
  std::vector<GlobalIndex> counts(cells.ranks());
  for (const Completion& completion : completions) {
    if (completion.well < static_cast<int>(owners.size())) continue;
    ++counts[owners.emplace_back(cells.owner(completion.row))];
  }
  Distribution rows = distribute(cells.comm, cells.owned() + static_cast<int>(counts[cells.rank]));
  for (const int owner : owners)
    pattern.well_rows.push_back(rows.starts[owner + 1] - counts[owner]--);
  for (const Completion& completion : completions) {
    pattern.perforated_rows.push_back(renumbered(completion.row, cells, rows));
  }
  return rows;
}

Links link_wells(const Distribution& rows, const std::vector<Completion>& completions,
                 const Pattern& pattern) {
  Links links;
  const auto link = [&](GlobalIndex from, GlobalIndex to) {
    if (rows.owns(from)) links[static_cast<int>(from - rows.first())].insert(to);
  };
  for (std::size_t k = 0; k < completions.size(); ++k) {
    link(pattern.well_rows[completions[k].well], pattern.perforated_rows[k]);
    link(pattern.perforated_rows[k], pattern.well_rows[completions[k].well]);
  }
  return links;
}

/// A row has its diagonal, and an entry for each neighbour and each link.
std::vector<int> row_offsets(const Mesh& mesh, int rows, const Links& links) {
  std::vector<int> offsets = large_vector<int>(rows + 1);
  for_each_on_host(rows, [&](std::size_t i) {
    offsets[i + 1] = 1;
    if (i >= mesh.volume.size()) return;
    mesh.connections.for_each_neighbour(static_cast<int>(i), [&](int /*j*/) { ++offsets[i + 1]; });
  });
  for (const auto& [row, columns] : links) offsets[row + 1] += static_cast<int>(columns.size());
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

std::vector<WellEntry> well_entries(const Halo& halo, const std::vector<int>& offsets,
                                    const Links& links) {
  std::vector<WellEntry> entries;
  for (const auto& [row, columns] : links) {
    std::set<int> local;
    for (const GlobalIndex column : columns) local.insert(halo.to_local(column));
    int entry = offsets[row + 1] - static_cast<int>(local.size());
    for (const int column : local) entries.push_back({entry++, column});
  }
  return entries;
}

}  // namespace

Pattern make_pattern(const Space& space, const Mesh& mesh, const DeviceConnections& connections,
                     const std::vector<Completion>& completions) {
  Pattern pattern;
  pattern.cells = mesh.owned();
  const Distribution& cells = mesh.halo->distribution();
  const Distribution rows = number_wells(cells, completions, pattern);
  const Links links = link_wells(rows, completions, pattern);

  std::vector<GlobalIndex> ghosts;
  for (const GlobalIndex cell : mesh.halo->ghosts())
    ghosts.push_back(renumbered(cell, cells, rows));
  for (const auto& [row, columns] : links) {
    std::copy_if(columns.begin(), columns.end(), std::back_inserter(ghosts),
                 [&](GlobalIndex column) { return !rows.owns(column); });
  }
  const auto halo = std::make_shared<const Halo>(rows, ghosts);
  for (std::size_t g = 0; g < mesh.halo->ghosts().size(); ++g)
    pattern.ghost_columns.push_back(halo->to_local(ghosts[g]));

  const std::vector<int> offsets = row_offsets(mesh, rows.owned(), links);
  pattern.cell_entries = offsets[pattern.cells];
  for (int i = 0; i < pattern.cells; i += cells_per_team) {
    const int entries = offsets[std::min(i + cells_per_team, pattern.cells)] - offsets[i];
    pattern.most_entries_in_team = std::max(pattern.most_entries_in_team, entries);
  }
  pattern.matrix = {rows,
                    halo,
                    to_device("model::offsets", offsets),
                    Array<int>("model::columns", offsets.back()),
                    filled(space, "model::transmissibility", offsets.back(), 0),
                    space};
  list_columns(pattern, connections, well_entries(*halo, offsets, links));
  return pattern;
}

}  // namespace flow3d
