#pragma once

#include <optional>
#include <string>
#include <vector>

#include "case/heat.hpp"
#include "case/materials.hpp"
#include "case/table.hpp"
#include "core/error.hpp"

namespace flow3d {

inline constexpr double atmosphere = 101325;  ///< Pa

/// A well that would flow against its type is stopped: its rate is 0, and crossflow goes on.
/// Restart files hold these numbers.
enum class Control { bhp, rate, stopped };

/// One target is the control and the other a limit. Each is a table of time.
struct WellControls {
  std::string name;
  bool injector = false;
  Control first_control = Control::bhp;
  Table bhp;                       ///< Pa
  Table rate;                      ///< m^3/s, positive for both types.
  Table status{{{0}}, {1}};        ///< The well is shut where this is 0.
  double reference_elevation = 0;  ///< The z at which the BHP is measured, in m.
  bool rate_at_surface = false;    ///< Or else at the pressure of the top element.
  double surface_pressure = 0;
  bool crossflow = true;
  double first_drawdown = 0.1;  ///< The first guess's drawdown, as a fraction of the cell's p.
  std::optional<double> injection_temperature{};
  std::optional<double> surface_temperature{};  ///< If none, the fluid's reference temperature.

  /// The pressure at which surface rates are reported.
  double surface() const { return rate_at_surface ? surface_pressure : atmosphere; }
};

/// A straight part of a perforated interval.
struct Stretch {
  Vec3 middle;
  Vec3 along;  ///< From end to end.
};

struct Perforation {
  Location where;
  std::string name;
  Vec3 point{};
  int element = 0;
  double index = -1;  ///< The well index in m^3; if negative, Peaceman's formula gives it.
  double skin = 0;

  /// Only for a part of an interval. Once that lies in one cell, `point` is the cell's centre.
  std::optional<Stretch> stretch{};

  const Vec3& place() const { return stretch ? stretch->middle : point; }
};

/// A chain of elements from the head down. Element e runs from nodes[e] to nodes[e + 1].
struct Well {
  Location where;
  std::string name, region_name, fluid_name;
  Fluid fluid;
  double radius = 0;
  std::vector<Vec3> nodes;
  std::vector<Perforation> perforations;
  WellControls controls;
  bool from_file = false;
  ThermalFluid thermal{};
  std::optional<Fluid> surface_fluid{};  ///< If it has another temperature than `fluid`.

  int elements() const { return static_cast<int>(nodes.size()) - 1; }
  Vec3 centre(int e) const { return 0.5 * (nodes[e] + nodes[e + 1]); }
  double volume(int e) const { return M_PI * radius * radius * length(nodes[e + 1] - nodes[e]); }
};

}  // namespace flow3d
