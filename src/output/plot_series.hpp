#pragma once

#include "output/folder.hpp"
#include "output/snapshot.hpp"

namespace flow3d {

/// How each .pvd file begins.
inline constexpr const char* series_signature =
    "<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";

/// Adds a time to a series for ParaView, in GEOS's layout:
///
///     ROOT.pvd                                      the times
///     ROOT/CYCLE.vtm                                the files of one time
///     ROOT/CYCLE/MESH/Level0/REGION/rank_R.vtu
///
/// A time is listed only when all ranks have written their files. Collective.
void write_plot(Folder& folder, const PlotOutput& plot, const Snapshot& snapshot, double time,
                int cycle);

}  // namespace flow3d
