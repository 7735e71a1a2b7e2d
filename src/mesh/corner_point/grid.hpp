#pragma once

// A corner-point grid, as Eclipse's GRDECL format describes it. Each cell's corners lie on four
// straight pillars. Layer k = 0 is the top, and lengths are in m.

#include <filesystem>
#include <map>

#include "mesh/box.hpp"
#include "mesh/whole_mesh.hpp"

namespace flow3d::corner_point {

/// An array with a value for each cell, i fastest. NaN is a value that was never given.
struct Property {
  Location where;  ///< Of its last change.
  std::vector<double> values;
};

/// When flow passes vertically over cells that have been removed.
struct Pinch {
  double threshold = 0.001;       ///< The most thickness that may be skipped,
  bool skips_small_cells = true;  ///< not counting the cells that MINPV has removed.
  double largest_gap = HUGE_VAL;  ///< The most, counting those too.
  bool takes_least_multiplier = false;
};

struct Grid {
  std::string name;  ///< For messages.
  Index3 size{};
  std::vector<Vec3> pillars;                   ///< Two points of each, as x, y and depth.
  std::vector<double> depths;                  ///< ZCORN
  std::map<std::string, Property> properties;  ///< Permeabilities are in mD.
  std::optional<Pinch> pinch;
  double least_pore_volume = 1e-6;  ///< m^3

  int cells() const { return size[0] * size[1] * size[2]; }
  int index_of(const Index3& cell) const {
    return cell[0] + size[0] * (cell[1] + size[1] * cell[2]);
  }

  /// The place in `depths` of a corner, whose steps along i, j and k are 0 or 1.
  std::size_t corner(const Index3& cell, const Index3& step) const {
    const std::size_t layer = 2 * cell[2] + step[2];
    return 2 * cell[0] + step[0] + 2 * size[0] * (2 * cell[1] + step[1] + 2 * size[1] * layer);
  }

  int pillar(const Index3& cell, const Index3& step) const {
    return cell[0] + step[0] + (size[0] + 1) * (cell[1] + step[1]);
  }

  /// With z up.
  Vec3 point(int pillar, double depth) const {
    const Vec3& top = pillars[2 * pillar];
    const Vec3 along = pillars[2 * pillar + 1] - top;
    const Vec3 x = along[2] == 0 ? top : top + (depth - top[2]) / along[2] * along;
    return {x[0], x[1], -depth};
  }

  /// Null if the file has none.
  const double* find(const std::string& property) const {
    const auto found = properties.find(property);
    return found == properties.end() ? nullptr : found->second.values.data();
  }
};

/// The names of the transmissibility multipliers of a cell's faces, by axis and then by side.
inline constexpr std::array<std::array<const char*, 2>, 3> multiplier_names{
    {{"MULTX-", "MULTX"}, {"MULTY-", "MULTY"}, {"MULTZ-", "MULTZ"}}};

enum class Units { of_file, metric, field };

struct Source {
  std::filesystem::path path;
  Units units = Units::of_file;
  std::vector<std::string> ignored{};  ///< Keywords that are skipped, up to their slash.
};

/// The multipliers of faults are folded into those of the cells' faces.
Grid read_grid(const Source& source);

/// Its active cells. Their ids are i + nx (j + ny k). The arrays are those that the grid has of
/// "PORO", "PERM" in m^2, and "NTG".
WholeMesh make_mesh(Grid grid);

}  // namespace flow3d::corner_point
