#pragma once

#include <functional>

#include "case/specification.hpp"
#include "flow/placement.hpp"
#include "sparse/halo.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

/// The values that a specification gives to some places of a field on the device. All is
/// collective.
///
/// A value is usually a weight that never changes, times a function of time, and then a step sends
/// the device a single number. Other functions are evaluated on the host.
class ConditionValues {
 public:
  /// A rate takes its mean over a step, so that the mass comes out right. A pressure takes its
  /// value at the step's end, as backward Euler has it.
  enum class Kind { rate, pressure };

  /// arguments_of(k) describes places[k]. The case's timeline must outlive it.
  ConditionValues(const Space& space, MPI_Comm comm, Kind kind, const Timeline& timeline,
                  Specification entry, const std::vector<int>& places,
                  const std::function<Arguments(std::size_t)>& arguments_of);

  bool follows_pressure() const { return follows_pressure_; }

  /// field = keep field + value in its places, if it acts in the step.
  /// The pressure is numbered as the field is.
  void apply(TimeSpan step, const ConstVector& pressure, double keep, const Vector& field);

  /// Of the values last applied, over all ranks.
  double total() const { return factor_ == 0 ? 0 : factor_ * sum(space_, comm_, weights_); }

 private:
  void weigh(TimeSpan step, const std::function<Arguments(std::size_t)>& arguments_of);
  double value_in(TimeSpan step, Evaluator& function, const Arguments& at) const;

  Space space_;
  MPI_Comm comm_;
  Specification entry_;
  bool averaged_;
  const Timeline& timeline_;
  Array<int> places_;
  Vector weights_;
  double factor_ = 0;
  bool of_time_alone_ = false;
  bool follows_pressure_ = false;
  bool changes_shape_ = false;
  std::vector<Arguments> arguments_;  ///< If it changes shape.
};

/// A deck's Dirichlet cells and sources, as two fields on the device. All is collective.
class Conditions {
 public:
  /// The halo is the model's. The case must outlive it.
  Conditions(const Space& space, const Mesh& mesh, const InitialFields& fields, const Case& input,
             const Placement& placement, std::shared_ptr<const Halo> halo);

  /// Sets both fields for the step.
  void update(TimeSpan step, const ConstVector& pressure);

  /// Whether they must be set anew for each of Newton's iterates.
  bool follow_pressure() const { return follow_pressure_; }

  /// Pa for each column, or NaN where it is free.
  ConstVector dirichlet_pressure() const { return dirichlet_pressure_; }

  /// kg/s leaving each owned cell.
  ConstVector withdrawal() const { return withdrawal_; }

  /// The same for each source, over all its cells.
  std::vector<double> source_rates() const;

 private:
  Space space_;
  std::shared_ptr<const Halo> halo_;
  std::vector<ConditionValues> dirichlet_;
  std::vector<std::vector<ConditionValues>> sources_;  ///< For each of its sets.
  bool follow_pressure_ = false;
  Vector dirichlet_pressure_, withdrawal_;
};

}  // namespace flow3d
