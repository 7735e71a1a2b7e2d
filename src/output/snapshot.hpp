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
  std::vector<Vec3> velocity{};         ///< Empty unless an output wants it.
  std::vector<double> face_pressure{};  ///< Likewise, and only with mimetic fluxes.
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
