#pragma once

#include "flow/heat/heat.hpp"
#include "flow/mimetic/mimetic.hpp"
#include "flow/newton.hpp"

namespace flow3d {

/// The kg or the J of the cells, over all ranks. It includes Dirichlet cells, but not wells.
struct Balance {
  double initial = 0;
  double present = 0;
  double inflow = 0;
  double outflow = 0;

  /// The change less the net inflow, over the larger of the initial amount and the inflow.
  double error() const;
};

/// All that a reservoir carries from one step to the next, but for its fields.
struct ReservoirState {
  double time = 0;  ///< At the end of the last step.
  Balance balance;
  std::optional<Balance> energy;  ///< Only with heat.
  SolverEffort effort;
  std::vector<WellState> wells;
  std::vector<double> drained;                  ///< m^3 from each aquifer.
  std::vector<double> source_rates, withdrawn;  ///< kg/s in the last step, and kg, by each source.
};

/// How the pressures have moved, in Pa. It is kept only for a deck that names no law of density.
struct PressureSwing {
  Extremes range{HUGE_VAL, -HUGE_VAL};
  double by_storage = 0;  ///< An estimate of how much of their change the storage has set.
};

/// A model with its present state, which moves on one step at a time. All is collective.
class Reservoir {
 public:
  /// The mesh and the case must outlive it.
  Reservoir(const Space& space, const Mesh& mesh, const InitialFields& fields, const Case& input,
            const Placement& placement, const SolverPlan& plan);
  Reservoir(const Reservoir&) = delete;
  Reservoir& operator=(const Reservoir&) = delete;

  /// Tries a step, starting from the last accepted state. No condition may jump within it.
  NewtonResult attempt(TimeSpan span) { return attempt(span, span.length()); }

  /// Makes the last attempt's result the state.
  void accept();

  /// Makes the steady state of the conditions at the end time the state. See make_steady.
  NewtonResult find_steady_state();

  /// The kg/s that entered in the last step by each source, Dirichlet condition, face pressure and
  /// aquifer, in that order.
  const std::vector<double>& inflows() const { return inflows_; }

  /// With heat, the W of the same, and then of each cell temperature, face temperature and well.
  const std::vector<double>& powers() const { return powers_; }

  /// In m/s, for the owned cells.
  std::vector<Vec3> darcy_velocity() const;

  /// For each side of the mesh; empty with two-point fluxes.
  std::vector<double> face_pressures() const {
    return mimetic_ ? mimetic_->face_pressures() : std::vector<double>();
  }

  /// The accepted pressure of the owned cells, in Pa.
  ConstVector pressure() const { return pressure_.slice(0, model_.cells()); }
  ConstVector trial_pressure() const { return trial_pressure_.slice(0, model_.cells()); }

  /// The pressure and, with heat, the temperature of the owned cells: accepted, and last attempted.
  std::vector<ConstVector> fields() const;
  std::vector<ConstVector> trial_fields() const;

  const Space& space() const { return model_.space(); }
  const ReservoirState& state() const { return state_; }
  void restore(const ReservoirState& state, const std::vector<std::vector<double>>& fields);
  void observe_once(SystemObserver observer) { newton_.observe_once(std::move(observer)); }

  const PressureSwing& swing() const { return swing_; }

 private:
  std::unique_ptr<Discretisation> make_equations(const InitialFields& fields,
                                                 const Placement& placement,
                                                 const SolverPlan& plan);
  std::string find_unphysical_state() const;
  NewtonResult attempt(TimeSpan span, double dt);
  NewtonResult settle_without_storage();
  void weigh_cells(const std::vector<double>& kept_mass, const Vector& level);
  void approach_steady_state();
  void find_inflows();
  void take_stock();
  TimeSpan moment_before(double time) const;
  void track_storage(double flow);
  void warn_of_negative_pressure();

  const Mesh& mesh_;
  const Case& input_;
  ReservoirState state_;
  Model model_;
  Vector pressure_, trial_pressure_;  ///< For each column.
  Vector mass_, inflow_;
  std::vector<double> inflows_, powers_;
  SourceTerms sources_;
  std::unique_ptr<Discretisation> equations_;
  Mimetic* mimetic_;  ///< The equations, if they are of this kind.
  Heat* heat_;        ///< Likewise.
  Newton newton_;
  Step step_;
  bool tracks_storage_;
  PressureSwing swing_;
  bool warned_of_pressure_ = false;
};

/// Prepares a case for find_steady_state, or throws if it can have none.
void make_steady(Case& input);

}  // namespace flow3d
