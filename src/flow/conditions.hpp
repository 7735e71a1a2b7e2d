#pragma once

#include "flow/layout.hpp"
#include "flow/term.hpp"
#include "sparse/halo.hpp"

namespace flow3d {

/// A deck's pinned cells and sources, as two fields on the device. All is collective.
class Conditions {
 public:
  /// The halo is the model's. The case must outlive it.
  Conditions(const Mesh& mesh, const InitialFields& fields, const Case& input, const Layout& layout,
             std::shared_ptr<const Halo> halo);

  /// Sets both fields for the step.
  void update(TimeSpan step, const ConstVector& pressure);

  /// Whether they must be set anew for each of Newton's iterates.
  bool follow_pressure() const { return follow_pressure_; }

  /// Pa for each column, or NaN where it is free.
  ConstVector pinned_pressure() const { return pinned_pressure_; }

  /// kg/s leaving each owned cell.
  ConstVector withdrawal() const { return withdrawal_; }

  /// The same for each source, over all its cells.
  std::vector<double> source_rates() const;

 private:
  std::shared_ptr<const Halo> halo_;
  std::vector<Term> pins_;
  std::vector<std::vector<Term>> sources_;  ///< A term for each set.
  bool follow_pressure_ = false;
  Vector pinned_pressure_, withdrawal_;
};

}  // namespace flow3d
