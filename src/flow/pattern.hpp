#pragma once

// The graph of the linear system. Its nodes are the cells, and one more for each well, which is
// joined to the cells that it perforates. A rank numbers its cells, its wells, and then its ghosts.

#include <optional>

#include "flow/completion.hpp"
#include "runtime/limits.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

/// On a GPU, so many cells are assembled together, with this many registers each.
inline constexpr int cells_per_team = 64;
inline constexpr int assembly_registers = 64;

/// The entries of a hexahedron's row. Wells and prisms add more.
inline constexpr int usual_row_length = 7;

/// A team holds a value and a column for each entry of its rows.
inline constexpr int entry_bytes = sizeof(double) + sizeof(int);

/// Nothing, if the entries do not fit.
inline std::optional<TeamShape> assembly_team(int most_entries, const Limits& device) {
  // An even count, since Kokkos hands out scratch memory in whole doubles.
  const int entries = std::max(most_entries + most_entries % 2, usual_row_length * cells_per_team);
  TeamShape shape = team_of(cells_per_team, device, assembly_registers);
  if (shape.threads < cells_per_team || entries > scratch_room(shape.threads, device) / entry_bytes)
    return std::nullopt;
  shape.scratch_bytes = entries * entry_bytes;
  return shape;
}

/// CellRows, on the device.
struct DeviceRows {
  int width;
  Array<int> values;
};

struct Pattern {
  Matrix matrix;  ///< With values of 0.
  int cells = 0;
  int cell_entries = 0;  ///< Those in their rows.
  int most_entries_in_team = 0;
  std::vector<int> ghost_columns;            ///< For each ghost of the mesh.
  std::vector<GlobalIndex> well_rows;        ///< Each is on the rank of the first perforation.
  std::vector<GlobalIndex> perforated_rows;  ///< For each completion.
};

/// `neighbours` are the mesh's. Collective.
Pattern make_pattern(const Mesh& mesh, const DeviceRows& neighbours,
                     const std::vector<Completion>& completions);

/// An entry that joins a cell and a well.
struct LinkEntry {
  int entry;
  int column;
};

/// Fills and sorts each row. Its links are given at its end, in order.
void list_columns(const Pattern& pattern, const DeviceRows& neighbours,
                  const std::vector<LinkEntry>& links);

}  // namespace flow3d
