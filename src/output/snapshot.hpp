#pragma once

#include "flow/reservoir.hpp"
#include "output/vtu.hpp"

namespace flow3d {

/// A moment of a run, on the host.
struct Snapshot {
  const Case& input;
  const Mesh& mesh;
  const InitialFields& initial;
  const Placement& placement;
  const ReservoirState& state;
  std::vector<double> pressure;
  std::vector<double> temperatures{};   ///< Empty without heat.
  std::vector<Vec3> velocity{};         ///< Empty unless an output wants it.
  std::vector<double> face_pressure{};  ///< Likewise, and only with mimetic fluxes.

  double temperature(int i) const { return input.heat ? temperatures[i] : initial.temperature[i]; }

  /// That of a cell's region, with its fluid at the cell's temperature.
  Material material(int i) const {
    const Region& region = input.region_of(mesh.block[i]);
    return {at_temperature(region.material.fluid, region.thermal.fluid, temperature(i)),
            region.material.pores, region.material.permeability};
  }
};

// Each function returns an array for each wanted field that its objects have, under GEOS's names.

/// For some of the region's cells.
std::vector<DataArray> cell_fields(const Snapshot& snapshot, const Region& region,
                                   const std::vector<int>& cells,
                                   const std::vector<std::string>& wanted);

std::vector<DataArray> face_fields(const Snapshot& snapshot, const std::vector<int>& sides,
                                   const std::vector<std::string>& wanted);

std::vector<DataArray> well_fields(const Snapshot& snapshot, int well,
                                   const std::vector<std::string>& wanted);

}  // namespace flow3d
