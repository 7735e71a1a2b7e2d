#pragma once

// The fluid in a well is mixed, and has one temperature T_w. With M its mass, and H the flow that
// enters at an injector's head,
//
//     M (T_w - T_w^n) + dt (H (T_w - T_injection) + sum max(Q, 0) (T_w - T_cell)) = 0.
//
// It exchanges heat with the rock only by flow. T_w sets its viscosity and the weight of its
// column.

#include "flow/heat/energy.hpp"
#include "flow/wells/wells.hpp"

namespace flow3d {

/// The wells' part in the blocks that heat adds. Like Wells, it works on the host. All is
/// collective.
class WellHeat {
 public:
  /// Both must outlive it.
  WellHeat(Wells& wells, const Case& input);

  /// Gives the wells and their cells the fluids of these temperatures.
  void set_fluids(const ConstVector& T);

  /// Puts the wells' temperatures among those into their states.
  void note_temperatures(std::vector<WellState>& states) const;

  /// Adds the temperature with which each well starts a step to its row of T. That is its state's.
  /// But a shut well takes its cells' mean, and so does a new one unless it injects.
  void settle(std::vector<WellState>& states, const Vector& T);

  /// Follows Wells::assemble.
  void assemble(const EnergyAssembly& assembly);

  /// Makes the temperatures' updates known to the reduced wells, before Wells::find_update.
  void substitute(double dt, const ConstVector& update);

  /// The W that each well gave to its cells, in the last assembly.
  const std::vector<double>& powers() const { return powers_; }

  /// Widens the range to hold the wells' temperatures, and those that they inject.
  void widen(Extremes& range) const;

 private:
  /// The derivatives of a perforation's Q by the two temperatures, at fixed pressures.
  struct FlowSlopes {
    double by_cell, by_well;
  };

  /// The derivatives by T_w of what a ReducedWell has eliminated.
  struct Tilts {
    std::vector<double> p;
    double top = 0;  ///< Of q_0, under rate control.
    std::vector<FlowSlopes> flows;
  };

  Tilts find_tilts(std::size_t w) const;
  void add_terms(std::size_t w, double dt);
  double temperature_of(std::size_t w) const { return T_[wells_.first_.back() + w]; }

  Wells& wells_;
  const Case& input_;
  std::vector<double> T_;  ///< Of each perforation's cell, and then of each well.
  std::vector<double> old_, powers_;
  std::vector<Tilts> tilts_;
  SparseUpdate by_T_, transport_, by_p_, mass_by_T_, rhs_, residual_;
};

}  // namespace flow3d
