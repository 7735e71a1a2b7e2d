#pragma once

#include "flow/fields.hpp"
#include "output/vtu.hpp"

namespace flow3d {

/// A moment of a run, on the host.
struct Snapshot {
  const Case& input;
  const Mesh& mesh;
  const InitialFields& initial;
  std::vector<double> pressure;
};

/// Those of the wanted fields that the region has, under GEOS's names, for some of its cells.
std::vector<DataArray> cell_fields(const Snapshot& snapshot, const Region& region,
                                   const std::vector<int>& cells,
                                   const std::vector<std::string>& wanted);

}  // namespace flow3d
