#pragma once

#include "flow/fields.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

/// Tests what events wait for besides their time. All is collective, and the same on every rank.
class Triggers {
 public:
  /// The mesh, the fields and the case must outlive it.
  Triggers(const Mesh& mesh, const InitialFields& fields, const Case& input, EmptySets empty_sets);

  /// Whether the event's gate is open, or another cycle would pass its limit on the wall clock.
  bool test(const Event& event, double time, const ConstVector& pressure);

 private:
  double statistic(const Event& event, double time, const std::vector<double>& pressure) const;

  const Mesh& mesh_;
  const InitialFields& fields_;
  std::map<const Event*, Selection> cells_;  ///< Of the gates that vary in space.
  std::map<const Event*, double> last_tests_;
};

}  // namespace flow3d
