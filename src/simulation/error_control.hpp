#pragma once

#include "sparse/vector.hpp"

namespace flow3d {

/// What the errors so far mean for the next step.
struct ErrorHistory {
  int steps = 0;       ///< Since the start or a jump, up to the two that an estimate needs.
  double last_dt = 0;  ///< s, as are the next two.
  double proposal = 0;
  double least_dt = 0;  ///< No step is cut below this: a formula may hide a jump.
  double range = 0;     ///< The most Pa by which any cell has moved from its start.
};

/// Chooses steps by the local error of backward Euler, dt^2 |p''| / 2. That is estimated from how
/// far a step ends from the line through the last two states. All is collective.
class ErrorControl {
 public:
  /// From the owned cells' pressures at the start.
  ErrorControl(MPI_Comm comm, const ConstVector& pressure);

  /// Forgets the earlier steps, and proposes a small share of the time to the next landing.
  void start_small(double span);
  void forget() { history_ = {0, 0, 0, 0, history_.range}; }
  bool has_started() const { return history_.proposal > 0; }
  double proposal() const { return history_.proposal; }

  /// Proposes the next step. False if this one is to be taken again, with that length.
  bool judge(double dt, const ConstVector& before, const ConstVector& after);

  void accept(double dt, const ConstVector& before);

  /// One step before the present one.
  const Vector& earlier_pressure() const { return earlier_; }
  const ErrorHistory& history() const { return history_; }
  void restore(const ErrorHistory& history) { history_ = history; }

 private:
  MPI_Comm comm_;
  Vector initial_, earlier_, work_;
  ErrorHistory history_;
};

}  // namespace flow3d
