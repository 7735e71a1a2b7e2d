#pragma once

#include "flow/conditions.hpp"
#include "flow/newton.hpp"

namespace flow3d {

/// In kg, over all ranks, pinned cells included.
struct MassBalance {
  double initial = 0;
  double present = 0;
  double inflow = 0;
  double outflow = 0;

  /// The change in mass less the net inflow, over the larger of the initial mass and the inflow.
  double error() const;
};

/// A model with its present state, which moves on one step at a time. All is collective.
class Reservoir {
 public:
  Reservoir(const Mesh& mesh, const InitialFields& fields, const Case& input,
            const SolverSettings& settings, EmptySets empty_sets);

  /// Tries the step from `time`, starting from the last accepted state.
  NewtonResult attempt(double time, double dt);

  /// Makes the last attempt's result the state.
  void accept();

  /// Of the owned cells.
  ConstVector pressure() const { return pressure_.slice(0, model_.owned()); }
  const MassBalance& balance() const { return balance_; }
  const SolverEffort& effort() const { return newton_.effort(); }

 private:
  Model model_;
  Conditions conditions_;
  Newton newton_;
  Vector pressure_, trial_pressure_;  ///< With ghosts.
  Vector mass_, inflow_;
  Step step_;
  MassBalance balance_;
  bool warned_of_mass_ = false;
};

}  // namespace flow3d
