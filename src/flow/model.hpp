#pragma once

#include <cstdint>
#include <optional>

#include "flow/pattern.hpp"

namespace flow3d {

/// What transmissibilities are computed from.
struct RockGeometry {
  // As the mesh numbers them.
  Array<Vec3> nodes, centre;
  DeviceRows cell_nodes, neighbours;
  Array<int> ghost_columns;
  Vector multiplier;  ///< Empty if all are 1.
  double min_area;    ///< Smaller faces are closed.

  Vector kx, ky, kz, porosity;  ///< For each column.
};

/// dT/dp of the row's cell and of the column's.
struct Slopes {
  double by_pi, by_pj;
};

/// The reservoir without its state, on the device.
struct Model {
  /// That of the Jacobian. Its values between cells are transmissibilities in m^3, and 0 elsewhere.
  Pattern pattern;
  Array<Material> materials;
  std::optional<Material> only_material;  ///< If there is just one, linear and of constant k.

  Vector pore_volume;  ///< m^3 at the reference pressure, for the owned cells.

  // For each column.
  Array<std::uint8_t> material;
  Vector gravity_potential;  ///< G = g . x

  // Only if the permeability follows the pressure.
  std::optional<RockGeometry> rock;
  Array<Slopes> slopes;  ///< For each entry.

  int cells() const { return pattern.cells; }
  int rows() const { return pattern.matrix.rows.owned(); }
  const Halo& halo() const { return *pattern.matrix.halo; }
  MPI_Comm comm() const { return pattern.matrix.comm(); }
};

/// Collective.
Model make_model(const Mesh& mesh, const InitialFields& fields, const Case& input,
                 const std::vector<Completion>& completions = {});

/// Sets the transmissibilities, and any slopes. Only those need the pressure.
void connect_cells(const Model& model, const RockGeometry& rock, const ConstVector& pressure);

/// Puts a field of the owned cells on the device, for each column. Collective.
Vector with_ghosts(const std::string& label, const std::vector<double>& owned, const Halo& halo,
                   double in_wells = 0);

}  // namespace flow3d
