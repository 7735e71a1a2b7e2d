#pragma once

// The files that show one moment of a run.

#include <filesystem>
#include <vector>

#include "case/case.hpp"
#include "flow/assembly.hpp"
#include "mesh/mesh.hpp"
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

std::vector<Planned> plan_statistics(const Statistics& task, const Case& input);

/// A row for each simulated region, or for each of the task's sources. Collective.
void write_statistics(Folder& folder, const Statistics& task, const Snapshot& snapshot,
                      double stamp);

inline constexpr const char* final_state_header = "id,x,y,z,pressure";

/// Writes those columns, and the temperature if there is a second field, for the simulated cells by
/// ascending id, with digits enough to restore each number. Rank 0 holds no more than `batch` cells
/// of other ranks at a time. Collective.
void write_final_state(const std::filesystem::path& path, const Mesh& mesh, const Case& input,
                       const std::vector<std::vector<double>>& fields, GlobalIndex batch = 1 << 18);

/// Writes PREFIX_A.mtx and PREFIX_b.mtx. Whatever the partition, the rows are the cells by id, and
/// then the wells. With heat, each has two. Collective.
void dump_system(const std::string& prefix, const Mesh& mesh, const Pattern& pattern,
                 const LinearSystem& system);

}  // namespace flow3d
