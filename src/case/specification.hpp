#pragma once

// Initial values and boundary conditions.

#include <optional>
#include <string>

#include "case/shape.hpp"
#include "case/timeline.hpp"
#include "core/error.hpp"

namespace flow3d {

struct NamedShape {
  std::string name;
  Shape shape;
};

/// What a set that selects nothing leads to.
enum class EmptySets { refuse, warn, ignore };

/// A value for the cells or the faces that have all their nodes in one of the sets.
struct Specification {
  Location where;
  std::string name;
  std::vector<NamedShape> sets;
  std::vector<bool> blocks;  ///< The mesh blocks in which it selects cells.
  double scale = 0;
  std::shared_ptr<const Function> function;  ///< Multiplies the scale, if there is one.
  double begin = -1e99;
  double end = 1e99;
  EmptySets empty_sets = EmptySets::refuse;  ///< The command line may be more lenient.

  /// Of the fluid that a source or an aquifer gives. If none, each cell's initial temperature.
  std::optional<double> temperature{};

  bool acts_in(TimeSpan step) const {
    return begin <= step.last_moment() && step.last_moment() < end;
  }
};

enum class Field { pressure, porosity, permeability, net_to_gross, temperature };

struct InitialValue {
  Specification specification;
  Field field = Field::pressure;
  int component = -1;  ///< -1 sets all. A permeability has xx, yy, zz, yz, xz and xy.
};

/// One of a mesh file's arrays, as the values of a field.
struct Import {
  Location where;
  std::string name;
  int array = 0;
  Field field = Field::pressure;
  std::vector<bool> blocks;
  int components = 1;
};

/// A pressure at rest under gravity, from a table that is integrated up and down from the datum.
struct Equilibrium {
  Location where;
  std::string name;
  std::vector<bool> blocks;
  double datum_elevation = 0;
  double datum_pressure = 0;
  double spacing = 0.6096;  ///< m
  double tolerance = 1e-3;  ///< Pa
  int max_iterations = 5;
  std::optional<Table> temperature{};  ///< By elevation. If none, the cells' own count.
};

/// A radial aquifer behind some faces, after Carter and Tracy.
struct Aquifer {
  Specification faces;
  double pressure = 0;  ///< At its elevation, before any water has left.
  double elevation = 0;
  double density = 0;
  double time_constant = 0;  ///< t_c = mu phi c r^2 / k
  double capacity = 0;       ///< beta = 2 pi h (theta / 360) phi c r^2, in m^3/Pa.
  Table influence;           ///< P(t / t_c)
};

}  // namespace flow3d
