#pragma once

#include <vector>

#include "mesh/sets.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

/// The cells of a condition, which they also log in words. Collective.
Selection select_pinned(const Mesh& mesh, const Specification& pin, EmptySets empty_sets);
Selection select_source(const Mesh& mesh, const Specification& source, EmptySets empty_sets);

/// A deck's pinned cells and sources, as two fields on the device.
class Conditions {
 public:
  /// Logs each condition in words. Collective.
  Conditions(const Mesh& mesh, const Case& input, EmptySets empty_sets);

  /// Sets both fields for the step that ends at this time. Collective.
  void set_time(double time);

  /// Pa, or NaN in a cell that is free; for the owned cells and the ghosts.
  ConstVector pinned_pressure() const { return pinned_pressure_; }

  /// kg/s leaving each owned cell.
  ConstVector withdrawal() const { return withdrawal_; }

 private:
  /// One set of one specification. A cell's value is the scale, times its weight, times any
  /// function of time alone; so a step usually sends the device a single number.
  struct Term {
    Specification entry;
    Array<int> cells;
    Vector weights;
    std::vector<Vec3> centres;  ///< Kept for a function of both time and place.
  };

  static void add_terms(const Mesh& mesh, const Specification& entry, const Selection& selection,
                        std::vector<Term>& terms);
  static void apply(const std::vector<Term>& terms, double time, double keep, const Vector& field);

  std::shared_ptr<const Halo> halo_;
  std::vector<Term> pins_, sources_;
  Vector pinned_pressure_, withdrawal_;
};

}  // namespace flow3d
