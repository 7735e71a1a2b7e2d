#pragma once

#include <functional>
#include <optional>
#include <string>

#include "flow/convergence.hpp"
#include "flow/discretisation.hpp"
#include "flow/source_terms.hpp"
#include "solvers/initial_guess.hpp"
#include "solvers/linear_solver.hpp"

namespace flow3d {

/// Running totals, failed attempts included.
struct SolverEffort {
  GlobalIndex newton_iterations = 0;
  GlobalIndex linear_iterations = 0;
  GlobalIndex setups = 0;  ///< The other Newton iterations only refreshed the preconditioner.
  GlobalIndex missed_linear_tolerances = 0;
  double assembly_seconds = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
};

using SystemObserver = std::function<void(const Pattern&, const LinearSystem&)>;

struct NewtonResult {
  int iterations = 0;  ///< The updates needed to meet the residual tolerance; they set the next dt.
  double norm = 0;     ///< The norm of the last residual assembled.
  std::string failure;   ///< Empty if it converged.
  bool physical = true;  ///< False if a law gives no positive value at the last iterate.

  bool converged() const { return failure.empty(); }
};

/// Solves the equations of one time step. It has converged when the residual norm meets its
/// tolerance, as in GEOS, and the ErrorEstimate is small too. All methods are collective.
class Newton {
 public:
  /// The equations, the source terms and the effort must outlive it.
  Newton(Discretisation& equations, SourceTerms& sources, const NewtonParameters& parameters,
         const SolverPlan& plan, SolverEffort& effort);

  /// Starts from the given pressure, and leaves its last iterate there.
  NewtonResult solve(const Step& step, const Vector& pressure);

  const SolverPlan& plan() const { return solver_.plan(); }

  /// Calls the observer once, with the next system that is assembled.
  void observe_once(SystemObserver observer) { observer_ = std::move(observer); }

 private:
  /// The state of the Newton iteration within one time step.
  struct Progress {
    int iteration = 0;
    Residual residual, previous;
    bool same_equations = false;  ///< No well has switched control since the last iteration.
    bool norm_is_met = false;
    std::optional<int> met_at;  ///< The first iteration whose norm met the tolerance.
    ErrorEstimate error;
    double tolerance = 0;  ///< The relative tolerance of the linear solves.
    SolveResult linear{StopReason::converged};

    NewtonResult converged() const { return {met_at.value_or(iteration), residual.norm, ""}; }
    NewtonResult failed(const std::string& why) const { return {iteration, residual.norm, why}; }
  };

  bool may_go_on(const Progress& now) const;

  /// The two halves of an iteration. Each returns a result if the step ends there.
  std::optional<NewtonResult> assemble_and_test(const Step& step, const Vector& pressure,
                                                Progress& now);
  std::optional<NewtonResult> solve_and_update(const Step& step, const Vector& pressure,
                                               Progress& now);

  Residual assemble_at(const Step& step, const ConstVector& pressure);
  bool search_line(const Step& step, const Vector& pressure, int iteration, Residual previous,
                   Residual& residual);
  SolveResult solve_with_controls(const Step& step, const ConstVector& pressure, int iteration,
                                  double tolerance, double first_tolerance, Residual& residual);
  SolveResult solve_linear(int iteration, double tolerance);
  bool revise_controls(const Step& step, const ConstVector& pressure);
  void take_update(const Step& step, const Vector& pressure, ErrorEstimate& error);
  void move(double fraction, const Vector& pressure) const;
  bool has_forbidden_pressure(const ConstVector& pressure) const;
  Extremes range_in_cells(const ConstVector& values) const;

  Discretisation& equations_;
  const Model& model_;
  SourceTerms& sources_;
  NewtonParameters parameters_;

  LinearSolver solver_;
  std::vector<std::unique_ptr<InitialGuess>> guesses_;  ///< For the first iterations of a step.
  std::size_t fallbacks_logged_ = 0;
  double damping_ = 1;  ///< The fraction of the update that max_pressure_change allows.
  double level_ = 0;    ///< The largest |p|, which sets the size of rounding errors.
  SolverEffort& effort_;
  SystemObserver observer_;
};

/// The linear tolerance, given the last one and the ratio of this residual norm to the last.
double next_tolerance(const Forcing& forcing, double previous_tolerance, double norm_ratio);

}  // namespace flow3d
