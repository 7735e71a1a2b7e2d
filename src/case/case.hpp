#pragma once

// What is to be simulated, as plain structs that know nothing of XML. Every value is checked, and
// every name resolved. Units are SI, and z points up.

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>

#include "case/parameters.hpp"
#include "case/schedule.hpp"
#include "case/well.hpp"

namespace flow3d {

/// One axis of a box. Interval b runs from ends[b] to ends[b + 1].
struct Axis {
  std::vector<double> ends;
  std::vector<int> cells;
  std::vector<double> bias;
  std::vector<double> nodes{};  ///< If they are listed, the bias has no effect.
};

/// How a box in r, theta and z is bent around a borehole. Its theta is in degrees.
struct Borehole {
  Vec3 point;  ///< On the hole's axis.
  Vec3 slope;  ///< Along that axis, with z = 1.

  /// Beyond this radius the rings turn gradually into the square around the last.
  double last_round_radius = HUGE_VAL;
  bool has_square_sides = false;  ///< Whether that square stays put, and has node sets.
  bool is_closed = false;         ///< Whether theta spans 360 degrees.
};

struct WholeMesh;

/// A box that flow3d makes, or the cells of a file.
struct MeshInput {
  Location where;
  std::string name;
  std::vector<std::string> block_names;

  std::array<Axis, 3> axes;
  std::vector<int> block_at;  ///< For each box of intervals, x fastest.
  std::optional<Borehole> borehole;

  std::shared_ptr<WholeMesh> file;  ///< Null for a box.
  bool partition_by_graph = true;
  bool is_corner_point = false;
};

struct Region {
  Location where;
  std::string name;
  std::string fluid_name, porosity_name, permeability_name;  ///< They prefix the fields' names.
  Material material;
  double porosity = 0;    ///< The default for cells that no specification sets.
  Vec3 permeability{};    ///< The default k_0, in m^2.
  bool simulated = true;  ///< If false, its cells are impermeable.
  bool names_density_law = true;
  Vec3 cross_permeability{};  ///< The default k_yz, k_xz and k_xy.
  ThermalMaterial thermal{};
};

/// Of the mimetic method; flow/mimetic/inner_product.hpp has their formulas.
enum class InnerProduct {
  two_point,
  quasi_two_point,
  quasi_raviart_thomas,
  simple,
  beirao_lipnikov_manzini
};

/// For some blocks of a deck, a checksum of what must stay the same across a restart.
using Fingerprint = std::map<std::string, std::uint64_t>;

struct Case {
  MeshInput mesh;
  std::vector<Region> regions;
  std::vector<int> region_of_block;
  std::vector<NamedShape> sets;
  Vec3 gravity{0, 0, -9.81};
  double temperature = 0;                     ///< The default for cells.
  double relative_area_tolerance = 1e-8;      ///< Faces under (this * mesh diagonal)^2 are closed.
  std::optional<InnerProduct> inner_product;  ///< Empty for two-point fluxes.
  std::string discretization_name;
  bool is_steady = false;
  std::optional<Enthalpy> heat;  ///< Of all fluid. Without it, the case is isothermal.

  // Initial values. Later entries overwrite earlier ones.
  std::vector<Import> imports;
  std::vector<InitialValue> initial_values;
  std::vector<Equilibrium> equilibria;
  std::vector<Specification> face_multipliers;

  std::vector<Specification> dirichlet;       ///< Pa, in whole cells. The last one wins.
  std::vector<Specification> sources;         ///< kg/s leaving the whole set.
  std::vector<Specification> face_pressures;  ///< Pa
  std::vector<Specification> cell_temperatures, face_temperatures;
  std::vector<Aquifer> aquifers;
  std::vector<Well> wells;

  NewtonParameters newton;
  StepParameters steps;
  LinearParameters linear;

  Schedule schedule;
  std::vector<PlotOutput> plots;
  std::vector<Collection> collections;
  std::vector<Statistics> statistics;
  std::string rates_folder;  ///< For a file of each well's rates; empty if none are wanted.

  Fingerprint fingerprint;
  Fingerprint block_checksums;  ///< Checksums of whole deck blocks, to warn of changes.
  std::vector<std::string> warnings;

  const Region& region_of(int block) const { return regions[region_of_block[block]]; }
};

}  // namespace flow3d
