#pragma once

// A deck from a few pieces of XML.

#include <array>
#include <string>
#include <vector>

#include "case/case.hpp"

namespace flow3d::test {

/// A box of water at 2e7 Pa, with the fluid "water", the porosity "pores" and the permeability
/// "perm".
struct SmallDeck {
  std::array<int, 3> cells{10, 1, 1};
  Vec3 size{1000, 100, 10};
  double gravity = 0;
  double porosity = 0.2;
  double permeability = 1e-13;
  double fluid_compressibility = 0;
  double rock_compressibility = 1e-9;
  double viscosibility = 0;
  double permeability_exponent = 0;  ///< Of an exponential law, in 1/Pa.

  std::string solver_attributes, solver_parameters;
  std::string geometry, functions, conditions;
  double max_time = 1e5;
  std::string steps = R"(forceDt="2e4")";  ///< The attributes of the solver's event.
  std::string events_before, events_after, outputs, tasks;

  /// Vertical, and open in every layer.
  void add_well(double x, double y, const std::string& controls);
  void add_box(const std::string& name, const Vec3& min, const Vec3& max);
  void add_table(const std::string& name, const std::vector<double>& times,
                 const std::vector<double>& values, const std::string& interpolation = "lower");
  void add_source(const std::string& set, const std::string& attributes);
  void hold_faces(const std::string& set, const std::string& attributes);
  void set_initial(const std::string& set, const std::string& field, double value);

  std::string text() const;

  /// With an InternalWellbore of these further attributes, 2 m high and in two layers.
  std::string radial_text(const std::string& attributes) const;

  Case read() const;

 private:
  int names_ = 0;
  std::string wells_, controls_, well_regions_, well_names_;
};

}  // namespace flow3d::test
