#pragma once

// What a deck says, checked, with every name resolved. Units are SI, and z points up.

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>

#include "deck/parameters.hpp"
#include "deck/schedule.hpp"
#include "deck/well.hpp"
#include "grid/grid.hpp"

namespace flow3d {

/// One axis of a Cartesian mesh. Interval b runs from ends[b] to ends[b + 1].
struct Axis {
  std::vector<double> ends;
  std::vector<int> cells;
  std::vector<double> bias;
};

/// A box that flow3d makes, or the cells of a file.
struct MeshInput {
  Location where;
  std::string name;
  std::vector<std::string> block_names;

  std::array<Axis, 3> axes;
  std::vector<int> block_at;  ///< For each box of intervals, x fastest.

  std::shared_ptr<UnstructuredGrid> file;  ///< Null for a box.
  bool partition_by_graph = true;
};

/// What `block_at` meant to GEOS before March 2024, when its names ran fastest in z.
std::vector<int> in_older_block_order(const MeshInput& grid);

struct Region {
  Location where;
  std::string name;
  std::string fluid_name, porosity_name, permeability_name;  ///< They prefix the fields' names.
  Material material;
  double porosity = 0;    ///< Where no field sets another, as is the next.
  Vec3 permeability{};    ///< k_0
  bool simulated = true;  ///< If not, it is a wall.
  bool names_density_law = true;
};

/// For some blocks of a deck, a checksum of what must stay the same across a restart.
using Fingerprint = std::map<std::string, std::uint64_t>;

struct Case {
  MeshInput grid;
  std::vector<Region> regions;
  std::vector<int> region_of_block;
  std::vector<NamedShape> sets;
  Vec3 gravity{0, 0, -9.81};
  double temperature = 0;                 ///< K; only written to the output.
  double relative_area_tolerance = 1e-8;  ///< Faces under (this * mesh diagonal)^2 are closed.

  // Later ones overwrite.
  std::vector<Import> imports;
  std::vector<InitialValue> initial_values;
  std::vector<Equilibrium> equilibria;
  std::vector<Specification> face_multipliers;

  std::vector<Specification> pins;            ///< Pa; the last one wins.
  std::vector<Specification> sources;         ///< kg/s leaving the whole set.
  std::vector<Specification> face_pressures;  ///< Pa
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
  Fingerprint block_checksums;  ///< Of each whole block, whatever may change.
  std::vector<std::string> warnings;

  const Region& region_of(int block) const { return regions[region_of_block[block]]; }
};

/// Values for a deck's $parameters$, by name.
using Parameters = std::map<std::string, std::string>;

/// Reads a GEOS deck; several files are included in turn. The first fault is thrown as bad input,
/// with its file and line.
Case read_case(const std::vector<std::filesystem::path>& files, const Parameters& overrides = {});

}  // namespace flow3d
