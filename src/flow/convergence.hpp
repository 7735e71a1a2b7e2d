#pragma once

#include <algorithm>
#include <cmath>

namespace flow3d {

/// The error that Newton may leave, as a fraction of the step's largest change in pressure and of
/// each well's rate. It is relative to the change so that it does not grow with the number of
/// steps.
inline constexpr double newton_accuracy = 1e-4;

/// The floor of the allowed error, as a fraction of the largest |p|.
inline constexpr double pressure_resolution = 1e-11;

/// The error that is left after Newton's last update d. If each update is theta times the one
/// before, those still to come add up to d theta / (1 - theta).
///
/// The residual alone is not enough: without storage, a large error can have a small residual.
class ErrorEstimate {
 public:
  /// The update is in units of the error allowed, which is `allowed` Pa in a cell.
  void note_update(double update, double allowed) {
    theta_ = std::isinf(update_) ? 0.5 : ratio(update, update_);
    stalled_ = !std::isinf(update_) && theta_ >= 0.5;
    update_ = update;
    allowed_ = allowed;
  }

  /// The largest |R_i| / J_ii in Pa, before that update and after it. It is a lower bound on the
  /// error, and it shows a slow convergence sooner than the updates do.
  void note_residuals(double before, double after) {
    if (after > 0) theta_ = std::max(theta_, ratio(after, before));
    residual_ = after;
  }

  bool is_small() const {
    const double theta = std::clamp(theta_, 0.05, 0.99);
    return update_ * theta / (1 - theta) <= 1 && residual_ <= allowed_;
  }

  /// Whether the iteration has stalled at the level of rounding errors. In a nearly singular system
  /// those can exceed the error allowed, and then the residual norm must meet its tolerance too.
  bool is_rounding(bool norm_is_met) const {
    return residual_ == 0 && stalled_ && (norm_is_met || update_ <= 1);
  }

 private:
  static double ratio(double later, double earlier) { return earlier > 0 ? later / earlier : 1; }

  double update_ = HUGE_VAL;
  double allowed_ = 0;
  double theta_ = 0.5;
  double residual_ = HUGE_VAL;
  bool stalled_ = false;
};

}  // namespace flow3d
