#pragma once

// The two rules for the length of a time step: by Newton's iterations, and by the error.

#include "case/parameters.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

/// The state that StepControl carries from one step to the next.
struct StepControlState {
  static constexpr int not_holding = -1;

  double proposal = 0;
  int cycles_since_cut = not_holding;

  /// A limit that starts small after a jump, and doubles with each step; 0 if there is none.
  double ramp = 0;
};

/// GEOS's rules for the length of the next step, which follow Newton's iteration count.
class StepControl {
 public:
  StepControl(const StepParameters& parameters, int max_newton_iterations)
      : parameters_(parameters),
        max_iterations_(max_newton_iterations),
        state_{parameters.initial_dt.value_or(1e99)} {}

  /// The step that the solver would like next.
  double proposal() const { return state_.proposal; }

  void begin_cycle(double dt);

  /// Starts the ramp after a jump in a condition, at initialDt or else at dt / 100.
  void start_small(double dt);

  bool was_cut() const { return state_.cycles_since_cut == 0; }

  /// The step to try after one of `dt` has failed.
  double cut(double dt);

  /// Sets the next proposal from the Newton count. An easy step that was only shortened to land on
  /// an event (`interrupted`) keeps the earlier, longer proposal.
  void accept(double dt, int newton_iterations, bool interrupted = false);

  void end_cycle();

  const StepControlState& state() const { return state_; }
  void restore(const StepControlState& state) { state_ = state; }

 private:
  StepParameters parameters_;
  int max_iterations_;
  StepControlState state_;
};

/// The state that ErrorControl carries from one step to the next.
struct ErrorHistory {
  int steps = 0;       ///< Steps since the start or a jump, capped at the 2 an estimate needs.
  double last_dt = 0;  ///< s, as are the next two.
  double proposal = 0;
  double least_dt = 0;  ///< No step is cut below this: a formula may hide a jump.

  // The most by which any cell has moved from its start.
  double range = 0;  ///< Pa
  double temperature_range = 0;
};

/// Chooses steps by the local error of backward Euler, dt^2 |p''| / 2. That is estimated from how
/// far a step ends from the line through the last two states. All is collective.
class ErrorControl {
 public:
  using Fields = std::vector<ConstVector>;  ///< As Reservoir::fields gives them.

  ErrorControl(Space space, MPI_Comm comm, const Fields& initial);

  /// Forgets the earlier steps, and proposes a small fraction of `span`, the time to the next stop.
  void start_small(double span);
  void forget() { history_ = {0, 0, 0, 0, history_.range, history_.temperature_range}; }
  bool has_started() const { return history_.proposal > 0; }
  double proposal() const { return history_.proposal; }

  /// Proposes the next step. False if this one is to be taken again, with that length.
  bool judge(double dt, const Fields& before, const Fields& after);

  void accept(double dt, const Fields& before);

  /// The fields one step before the last accepted state.
  const std::vector<Vector>& earlier() const { return earlier_; }
  const ErrorHistory& history() const { return history_; }
  void restore(const ErrorHistory& history) { history_ = history; }

 private:
  /// The factor on dt that one field allows. Widens its range.
  double allowed_growth(std::size_t field, double dt, const ConstVector& before,
                        const ConstVector& after, double& range) const;

  Space space_;
  MPI_Comm comm_;
  std::vector<Vector> initial_, earlier_;
  Vector work_;
  ErrorHistory history_;
};

}  // namespace flow3d
