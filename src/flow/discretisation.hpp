#pragma once

#include "flow/assembly.hpp"
#include "solvers/selection.hpp"

namespace flow3d {

/// Measures of a residual, in all of which rounding errors count as 0.
struct Residual {
  double norm = 0;      ///< See residual_norm.
  double pressure = 0;  ///< The largest |R_i| / J_ii, in Pa.
  double energy = 0;    ///< The part of the norm that is the energy equation's.
};

/// Of a Newton update.
struct UpdateSize {
  double relative = 0;  ///< Its largest element, over the error allowed.
  double allowed = 0;   ///< That error, in Pa.
};

/// The equations that Newton solves. As it stands, they are those of two-point fluxes, with a
/// pressure for each cell and well. Mimetic and Heat add unknowns to these. All is collective.
class Discretisation {
 public:
  Discretisation(const Model& model, bool with_symmetric)
      : model_(model),
        mass_(make_linear_system(model, with_symmetric)),
        update_("newton::update", model.rows()) {}
  Discretisation(const Discretisation&) = delete;
  Discretisation& operator=(const Discretisation&) = delete;
  virtual ~Discretisation() = default;

  const Model& model() const { return model_; }

  /// The mass equations of the cells and wells, and the update of their pressures.
  const LinearSystem& mass() const { return mass_; }
  const Vector& update() const { return update_; }

  /// Goes back to the accepted values of the added unknowns, and sets those that are given.
  virtual void begin_step(TimeSpan /*span*/) {}

  /// Begins the mass equations, to which the boundary, the wells and the datum then add.
  virtual void assemble(const Step& step, const ConstVector& pressure) {
    flow3d::assemble(model_, step, pressure, mass_);
  }

  /// Makes the system to be solved from them. `level` is the largest |p|.
  virtual Residual complete(const Step& step, const ConstVector& /*pressure*/, double level,
                            const NewtonParameters& parameters) {
    const double in_pressure = drop_rounding(mass_, level);
    return {residual_norm(step, mass_, parameters), in_pressure};
  }

  virtual bool adds_unknowns() const { return false; }
  virtual LinearSystem system() const { return mass_; }
  virtual Vector solution() const { return update_; }

  /// Adds what the preconditioners need to know of that system.
  virtual SolverPlan adapt(SolverPlan plan) const { return plan; }

  /// Finds all updates from the solution.
  virtual void substitute_back() {}

  /// Completes the added unknowns' updates, once the datum and the Dirichlet cells are in `update`.
  virtual void follow(const Step& /*step*/) {}

  /// These concern only the added unknowns.
  virtual void move(double /*fraction*/) {}
  virtual UpdateSize update_size() const { return {}; }

 private:
  Model model_;
  LinearSystem mass_;
  Vector update_;
};

}  // namespace flow3d
