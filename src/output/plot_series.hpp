#pragma once

#include <fstream>

#include "output/cell_fields.hpp"

namespace flow3d {

/// A time series for ParaView, in GEOS's layout:
///
///     ROOT.pvd                                      the times
///     ROOT/CYCLE.vtm                                the files of one time
///     ROOT/CYCLE/MESH/Level0/REGION/rank_R.vtu
class PlotSeries {
 public:
  PlotSeries(std::filesystem::path folder, PlotOutput settings);

  /// A time is listed only when all ranks have written their files. Collective.
  void write(const Snapshot& snapshot, double time, int cycle);

 private:
  void list_time(double time, const std::string& file);

  std::filesystem::path folder_;
  PlotOutput settings_;
  std::ofstream collection_;  ///< Positioned before its closing tags.
  int last_cycle_ = -1;
};

}  // namespace flow3d
