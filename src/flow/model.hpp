#pragma once

// The reservoir on the device, in the form of the linear system's graph. Its nodes are the cells,
// and one more for each well, which is joined to the cells that it perforates. A rank numbers its
// cells, its wells, and then its ghosts.

#include <cstdint>
#include <optional>

#include "flow/wells/completion.hpp"
#include "runtime/limits.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

/// The assembly kernel's team size, with one cell for each thread, and its registers per thread.
inline constexpr int cells_per_team = config::has_gpu ? 64 : 1;
inline constexpr int assembly_registers = 64;

/// The entries of a hexahedron's row. Wells and prisms add more.
inline constexpr int usual_row_length = 7;

/// A team holds a value and a column for each entry of its rows.
inline constexpr int entry_bytes = sizeof(double) + sizeof(int);

/// The team shape for the assembly, or nullopt if a team's entries do not fit in scratch memory.
inline std::optional<TeamShape> assembly_team(int most_entries, const Limits& device) {
  // An even count, since Kokkos hands out scratch memory in whole doubles.
  const int entries = (std::max(most_entries, usual_row_length * cells_per_team) + 1) / 2 * 2;
  TeamShape shape = team_of(cells_per_team, device, assembly_registers);
  if (shape.threads < cells_per_team || entries > scratch_room(shape.threads, device) / entry_bytes)
    return std::nullopt;
  shape.scratch_bytes = entries * entry_bytes;
  return shape;
}

/// A copy of the mesh's Connections on the device.
struct DeviceConnections {
  int most_faces;
  Array<int> across, offsets;
  Array<Connection> listed;
};

struct Pattern {
  Matrix matrix;  ///< make_pattern leaves its values at 0.
  int cells = 0;
  int cell_entries = 0;  ///< The number of entries in the cells' rows.
  int most_entries_in_team = 0;
  std::vector<int> ghost_columns;            ///< For each ghost of the mesh.
  std::vector<GlobalIndex> well_rows;        ///< Each is on the rank of the first perforation.
  std::vector<GlobalIndex> perforated_rows;  ///< For each completion.

  /// Of a cell in the mesh's numbering.
  int column_of(int cell) const { return cell < cells ? cell : ghost_columns[cell - cells]; }
};

/// Collective.
Pattern make_pattern(const Space& space, const Mesh& mesh, const DeviceConnections& connections,
                     const std::vector<Completion>& completions);

/// An entry that joins a cell and a well.
struct WellEntry {
  int entry;
  int column;
};

/// Fills and sorts the column indices of each row. `well_entries` gives the columns that wells add,
/// which must be the last entries of their rows, in ascending order.
void list_columns(const Pattern& pattern, const DeviceConnections& connections,
                  const std::vector<WellEntry>& well_entries);

/// What transmissibilities are computed from.
struct RockGeometry {
  // These use the mesh's numbering of cells, not the Jacobian's.
  Array<Vec3> nodes, centre;
  Array<CellType> types;
  Array<int> cell_nodes;
  int most_nodes;
  DeviceConnections connections;
  Array<int> ghost_columns;
  Vector multiplier;  ///< Empty if all are 1.
  double min_area;    ///< Smaller faces are closed.
  bool is_corner_point;

  Vector kx, ky, kz, porosity;  ///< For each column.
};

/// dT/dp of the row's cell and of the column's.
struct Slopes {
  double by_pi, by_pj;
};

/// The reservoir without its state, on the device.
struct Model {
  /// The Jacobian's pattern. Its values are transmissibilities in m^3 between cells, else 0.
  Pattern pattern;
  Array<Material> materials;
  std::optional<Material> only_material;  ///< If there is just one, linear and of constant k.

  Vector pore_volume;  ///< m^3 at the reference pressure, for the owned cells.

  // For each column.
  Array<std::uint8_t> material;
  Vector gravity_potential;       ///< G = g . x
  Array<ThermalFactors> thermal;  ///< Empty without heat. Heat keeps them up to date.

  // Only if the permeability follows the pressure.
  std::optional<RockGeometry> rock;
  Array<Slopes> slopes;  ///< For each entry.

  int cells() const { return pattern.cells; }
  int rows() const { return pattern.matrix.rows.owned(); }
  const Halo& halo() const { return *pattern.matrix.halo; }
  const Space& space() const { return pattern.matrix.space; }
  MPI_Comm comm() const { return pattern.matrix.comm(); }
};

/// Collective.
Model make_model(const Space& space, const Mesh& mesh, const InitialFields& fields,
                 const Case& input, const std::vector<Completion>& completions = {});

/// Sets the transmissibilities, and their slopes if k depends on p. Only then is `pressure` read.
void connect_cells(const Model& model, const RockGeometry& rock, const ConstVector& pressure);

/// Puts a field of the owned cells on the device, for each column. Collective.
Vector with_ghosts(const Space& space, const std::string& label, const std::vector<double>& owned,
                   const Halo& halo, double in_wells = 0);

}  // namespace flow3d
