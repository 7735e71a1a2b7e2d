#pragma once

// Cells in the user's order, for files that must not depend on the partition.

#include <algorithm>
#include <limits>

#include "case/case.hpp"
#include "mesh/mesh.hpp"
#include "runtime/collective.hpp"

namespace flow3d {

/// The owned cells that are simulated, by ascending id.
inline std::vector<int> cells_by_id(const Mesh& mesh, const Case& input) {
  std::vector<int> cells;
  for (int i = 0; i < mesh.owned(); ++i) {
    if (input.region_of(mesh.block[i]).simulated) cells.push_back(i);
  }
  const auto by_id = [&](int a, int b) { return mesh.id[a] < mesh.id[b]; };
  if (!std::is_sorted(cells.begin(), cells.end(), by_id))
    std::sort(cells.begin(), cells.end(), by_id);
  return cells;
}

/// Hands rank 0 the row_of(cell) of all ranks' cells, by ascending id, to `use` no more than
/// `batch` at a time. A row has its cell's `id`. Collective.
template <class RowOf, class Use>
void gather_by_id(const Mesh& mesh, const std::vector<int>& cells, const RowOf& row_of,
                  const Use& use, GlobalIndex batch = 1 << 18) {
  using Row = decltype(row_of(0));
  constexpr GlobalIndex none = std::numeric_limits<GlobalIndex>::max();
  for (auto next = cells.begin();;) {
    const GlobalIndex first = global_min(mesh.comm(), next == cells.end() ? none : mesh.id[*next]);
    if (first == none) return;
    std::vector<Row> rows;
    for (; next != cells.end() && mesh.id[*next] < first + batch; ++next)
      rows.push_back(row_of(*next));
    if (size_of(mesh.comm()) > 1) {
      rows = gather(mesh.comm(), std::move(rows)).items;
      std::sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) { return a.id < b.id; });
    }
    if (!rows.empty()) use(rows);
  }
}

}  // namespace flow3d
