#pragma once

// What a deck says, checked, with every name resolved. Units are SI, and z points up.

#include <array>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "deck/parameters.hpp"
#include "deck/shape.hpp"
#include "deck/table.hpp"

namespace flow3d {

/// One axis of a Cartesian mesh. Interval b runs from ends[b] to ends[b + 1].
struct Axis {
  std::vector<double> ends;
  std::vector<int> cells;
  std::vector<double> bias;
};

struct CartesianGrid {
  Location where;
  std::string name;
  std::array<Axis, 3> axes;
  std::vector<std::string> block_names;
  std::vector<int> block_at;  ///< For each box of intervals, x fastest.
};

/// rho = density (1 + compressibility (p - pressure)), and likewise the viscosity.
struct Fluid {
  double pressure = 0;
  double density = 1000;
  double compressibility = 0;
  double viscosity = 0.001;
  double viscosibility = 0;
};

/// phi = phi_ref (1 + compressibility (p - pressure)), with phi_ref given for each cell.
struct PoreLaw {
  double pressure = 0;
  double compressibility = 0;
};

struct Region {
  Location where;
  std::string name;
  std::string fluid_name, porosity_name, permeability_name;  ///< They prefix the fields' names.
  Fluid fluid;
  PoreLaw pores;
  double porosity = 0;  ///< Where no field sets another, as is the next.
  Vec3 permeability{};
};

struct NamedShape {
  std::string name;
  Shape shape;
};

/// A value for some cells: those of the chosen blocks that have all their nodes in one of the sets.
struct Specification {
  Location where;
  std::string name;
  std::vector<NamedShape> sets;
  std::vector<bool> blocks;
  double scale = 0;
  std::shared_ptr<const Table> function;  ///< Multiplies the scale, if there is one.
  double begin = -1e99;                   ///< It acts in a step that ends in [begin, end).
  double end = 1e99;
};

enum class Field { pressure, porosity, permeability, net_to_gross };

struct InitialValue {
  Specification specification;
  Field field = Field::pressure;
  int component = -1;  ///< -1 sets all.
};

struct PlotOutput {
  std::string root;  ///< Of the files' names.
  bool ascii = false;
  std::vector<std::string> fields;
};

enum class Target { nothing, solver, plot };

struct PeriodicEvent {
  Location where;
  std::string name;
  Target target = Target::nothing;
  int plot = 0;
  double begin = 0;
  double end = 1e100;
  double forced_dt = -1;  ///< This and the next two count only if positive.
  double max_dt = -1;
  double period = -1;
  int cycle_period = 1;
  double final_stretch = 1e-3;
  bool lands_on_period = true;
  bool lands_on_ends = true;
};

struct Schedule {
  Location where;
  double start = 0;
  double end = std::numeric_limits<double>::max();
  int max_cycles = std::numeric_limits<int>::max();
  std::vector<PeriodicEvent> events;
};

struct Case {
  CartesianGrid grid;
  std::vector<Region> regions;
  std::vector<int> region_of_block;
  Vec3 gravity{0, 0, -9.81};
  double temperature = 0;                 ///< K; only written to the output.
  double relative_area_tolerance = 1e-8;  ///< Faces under (this * mesh diagonal)^2 are closed.

  std::vector<InitialValue> initial_values;  ///< Later ones overwrite.
  std::vector<Specification> pins;           ///< Pa; the last one wins.
  std::vector<Specification> sources;        ///< kg/s leaving the whole set.

  NewtonParameters newton;
  StepParameters steps;
  LinearParameters linear;
  Schedule schedule;
  std::vector<PlotOutput> plots;

  std::vector<std::string> warnings;
};

/// Reads a GEOS deck. The first fault is thrown as bad input, with its file and line.
Case read_case(const std::filesystem::path& path);

}  // namespace flow3d
