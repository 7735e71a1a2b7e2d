#pragma once

#include <cstdint>
#include <optional>

#include "flow/fields.hpp"
#include "flow/laws.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

/// What does not change during a run, on the device.
struct Model {
  /// The pattern of the Jacobian. Off the diagonal, the values are transmissibilities in m^3.
  Matrix connections;
  Array<Material> materials;
  std::optional<Material> only_material;  ///< If there is just one.

  Vector pore_volume;  ///< m^3 at the reference pressure, for the owned cells.

  // For the owned cells and the ghosts.
  Array<std::uint8_t> material;
  Vector gravity_potential;  ///< G = g . x

  int owned() const { return connections.rows.owned(); }
  const Halo& halo() const { return *connections.halo; }
  MPI_Comm comm() const { return connections.comm(); }
};

/// Collective.
Model make_model(const Mesh& mesh, const InitialFields& fields, const Case& input);

/// Model::connections. Faces under `min_area` m^2 are closed. Collective.
Matrix connect_cells(const Mesh& mesh, const InitialFields& fields, double min_area);

/// Puts a field of the owned cells on the device, with its ghosts. Collective.
Vector with_ghosts(const std::string& label, const std::vector<double>& owned, const Halo& halo);

}  // namespace flow3d
