#pragma once

#include "flow/discretisation.hpp"
#include "flow/heat/coupled.hpp"
#include "flow/heat/well_heat.hpp"
#include "flow/source_terms.hpp"

namespace flow3d {

/// Two-point fluxes with a temperature for each cell and well. The mass equations stay the
/// isothermal ones, for the fluid that each temperature makes. All is collective.
class Heat final : public Discretisation {
 public:
  /// The case and the source terms must outlive it.
  Heat(const Model& model, const Mesh& mesh, const InitialFields& fields, const Case& input,
       const Placement& placement, SourceTerms& sources);

  void begin_step(TimeSpan span) override;
  Residual complete(const Step& step, const ConstVector& pressure, double level,
                    const NewtonParameters& parameters) override;
  bool adds_unknowns() const override { return true; }
  LinearSystem system() const override { return coupled_; }
  Vector solution() const override { return solution_; }
  SolverPlan adapt(SolverPlan plan) const override;
  void substitute_back() override;
  void follow(const Step& step) override;
  void move(double fraction) override;
  UpdateSize update_size() const override;

  /// The W that enter by each of the conditions that Reservoir::inflows lists, and then by each
  /// well. Takes the kg/s that enter each Dirichlet cell.
  std::vector<double> powers(const ConstVector& held_rates);

  /// Makes the trial temperatures the accepted ones, and notes those of the wells in their states.
  void accept(std::vector<WellState>& wells);

  /// Takes the temperatures of the cells, and those in the wells' states, as accepted.
  void restore(const std::vector<double>& temperature, std::vector<WellState>& wells);

  /// The J in all cells, given the mass in each.
  double take_stock(const ConstVector& mass);

  /// Multiplies all heat capacities.
  void set_storage(double factor) { thermal_.storage = factor; }

  /// Of the owned cells.
  ConstVector temperature() const { return T_.old.slice(0, model().cells()); }
  ConstVector trial_temperature() const { return T_.trial.slice(0, model().cells()); }

 private:
  void settle(std::vector<WellState>& wells);
  void take_up_trial();
  void find_range();

  const Case& input_;
  SourceTerms& sources_;
  ThermalModel thermal_;
  Temperatures T_;
  std::vector<ConditionValues> dirichlet_;
  WellHeat wells_;
  EnergySystem blocks_;
  LinearSystem coupled_;
  Vector solution_, dT_;

  Extremes range_{};       ///< What the maximum principle allows in this step.
  double largest_dT_ = 0;  ///< Of the last update, before it was confined to that range.
  Vector scale_;           ///< Of each cell's residual, in J.

  // In W, from the last assembly.
  Vector held_, advected_, conducted_;
  std::vector<double> source_powers_;
};

}  // namespace flow3d
