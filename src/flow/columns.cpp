// The columns of the pattern. On the device, since they are the largest array of the start-up.

#include "flow/pattern.hpp"
#include "runtime/loops.hpp"

namespace flow3d {

void list_columns(const Pattern& pattern, const DeviceRows& neighbours,
                  const std::vector<LinkEntry>& links) {
  const Array<LinkEntry> link_entries = to_device("pattern::links", links);
  const Array<int> ghosts = to_device("pattern::ghost_columns", pattern.ghost_columns);
  const LinkEntry* link = link_entries.data();
  const int* ghost_columns = ghosts.data();
  const int* across = neighbours.values.data();
  const int faces = neighbours.width;
  const int* offsets = pattern.matrix.offsets.data();
  int* columns = pattern.matrix.columns.data();
  const int cells = pattern.cells;

  for_each(
      "flow::list_links", static_cast<int>(links.size()),
      KOKKOS_LAMBDA(int k) { columns[link[k].entry] = link[k].column; });
  for_each(
      "flow::list_columns", pattern.matrix.rows.owned(), KOKKOS_LAMBDA(int i) {
        int* row = columns + offsets[i];
        int listed = 0;
        row[listed++] = i;
        for (int f = 0; f < faces && i < cells; ++f) {
          const int j = across[i * faces + f];
          if (j != no_neighbour) row[listed++] = j < cells ? j : ghost_columns[j - cells];
        }
        // An insertion sort.
        for (int end = 1; end < offsets[i + 1] - offsets[i]; ++end) {
          const int column = row[end];
          int k = end;
          for (; k > 0 && row[k - 1] > column; --k) row[k] = row[k - 1];
          row[k] = column;
        }
      });
  device::fence();  // Before the copies are released.
}

}  // namespace flow3d
