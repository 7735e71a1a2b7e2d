#pragma once

// What GEOS accepts, but few can mean. Each of these only warns.

#include "flow/layout.hpp"
#include "flow/wellbore.hpp"

namespace flow3d {

/// Those that show before the first step. Collective.
void warn_of_slips(const Mesh& mesh, const Case& input, const Layout& layout);

/// Finds the conditions and wells whose whole time falls between the ends of two steps.
class Attendance {
 public:
  /// The case must outlive it.
  explicit Attendance(const Case& input);

  void note_step(double end, const std::vector<WellState>& wells);

  /// After the last step.
  void warn_of_absent() const;

 private:
  const Case& input_;
  std::optional<double> time_;
  std::vector<const Specification*> absent_;
  std::vector<bool> opened_;  ///< For each well.
};

}  // namespace flow3d
