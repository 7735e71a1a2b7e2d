#pragma once

#include <functional>
#include <string>

#include "flow/boundary.hpp"
#include "flow/conditions.hpp"
#include "flow/datum.hpp"
#include "flow/wells.hpp"
#include "solvers/sequence_solver.hpp"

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

/// All through which fluid enters and leaves the cells, and the datum of those that it cannot.
struct Surroundings {
  Conditions conditions;
  Boundary boundary;
  Wells wells;
  Datum datum;
};

using SystemObserver = std::function<void(const Pattern&, const LinearSystem&)>;

struct NewtonResult {
  int iterations = 0;   ///< Updates made.
  double norm = 0;      ///< Of the last residual assembled.
  std::string failure;  ///< Empty if it converged.

  bool converged() const { return failure.empty(); }
};

/// Solves the equations of one time step, by GEOS's rules. All is collective.
class Newton {
 public:
  /// The surroundings and the effort must outlive it.
  Newton(const Model& model, Surroundings& surroundings, const NewtonParameters& parameters,
         const SolverSettings& settings, SolverEffort& effort);

  /// Starts from the given pressure, and leaves its last iterate there.
  NewtonResult solve(const Step& step, const Vector& pressure);

  /// Shows it the next system, as assembled.
  void observe_once(SystemObserver observer) { observer_ = std::move(observer); }

 private:
  double assemble_at(const Step& step, const ConstVector& pressure);
  bool search_line(const Step& step, const Vector& pressure, int iteration, double previous_norm,
                   double& norm);
  SolveResult solve_for_update(const Step& step, const ConstVector& pressure, int iteration,
                               double tolerance);
  void move(double fraction, const Vector& pressure) const;
  bool has_forbidden_pressure(const ConstVector& pressure) const;

  Model model_;
  Surroundings& surroundings_;
  NewtonParameters parameters_;
  LinearSystem system_;
  SequenceSolver solver_;
  Vector update_;
  double reach_ = 1;  ///< The share of it that the limit on pressure changes allows.
  SolverEffort& effort_;
  SystemObserver observer_;
};

/// The linear tolerance, given the last one and the ratio of this residual norm to the last.
double next_tolerance(const Forcing& forcing, double previous_tolerance, double norm_ratio);

}  // namespace flow3d
