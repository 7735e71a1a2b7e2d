#pragma once

#include <functional>

#include "case/specification.hpp"
#include "flow/placement.hpp"
#include "sparse/halo.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

/// The values that a specification gives to selected elements (`places`) of a field on the device.
/// All methods are collective.
///
/// A value is usually a weight that never changes, times a function of time, and then a step sends
/// the device a single number. Other functions are evaluated on the host.
class ConditionValues {
 public:
  /// A rate takes its mean over a step, so that the mass comes out right. A pressure or a
  /// temperature takes its value at the step's end, as backward Euler has it.
  enum class Kind { rate, state };

  /// arguments_of(k) describes places[k]. The case's timeline must outlive it.
  ConditionValues(const Space& space, MPI_Comm comm, Kind kind, const Timeline& timeline,
                  Specification entry, const std::vector<int>& places,
                  const std::function<Arguments(std::size_t)>& arguments_of);

  bool follows_pressure() const { return follows_pressure_; }

  /// Sets field = keep * field + value at the places, if the specification is active in the step.
  /// `pressure` has the same numbering as `field`.
  void apply(TimeSpan step, const ConstVector& pressure, double keep, const Vector& field);

  /// The values last applied are the factor times the weights.
  double factor() const { return factor_; }
  ConstVector weights() const { return weights_; }
  Array<const int> places() const { return places_; }

  /// Their sum over all ranks.
  double total() const { return factor_ == 0 ? 0 : factor_ * sum(space_, comm_, weights_); }

  /// The sum of a field over the places where the values were last applied. It sets them to 0.
  double take(const Vector& field);

 private:
  void evaluate(TimeSpan step, const std::function<Arguments(std::size_t)>& arguments_of);
  double value_in(TimeSpan step, Evaluator& function, const Arguments& at) const;

  Space space_;
  MPI_Comm comm_;
  Specification entry_;
  bool averaged_;
  const Timeline& timeline_;
  Array<int> places_;
  Vector weights_;
  Vector taken_;
  bool acts_ = false;
  double factor_ = 0;
  bool of_time_alone_ = false;
  bool follows_pressure_ = false;
  bool changes_shape_ = false;
  std::vector<Arguments> arguments_;  ///< For each place; kept only if changes_shape_.
};

/// For each of these, the sum of the field over the places where no later one overrides it.
std::vector<double> split_among(std::vector<ConditionValues>& conditions, const Vector& field);

/// A deck's Dirichlet cells and sources, as two fields on the device. All is collective.
class Conditions {
 public:
  /// The halo is the model's. The case must outlive it.
  Conditions(const Space& space, const Mesh& mesh, const InitialFields& fields, const Case& input,
             const Placement& placement, std::shared_ptr<const Halo> halo);

  /// Sets both fields for the step.
  void update(TimeSpan step, const ConstVector& pressure);

  /// Whether the fields depend on the pressure, and so need an update in each Newton iteration.
  bool follow_pressure() const { return follow_pressure_; }

  /// Pa for each column, or NaN where it is free.
  ConstVector dirichlet_pressure() const { return dirichlet_pressure_; }

  /// kg/s leaving each owned cell.
  ConstVector withdrawal() const { return withdrawal_; }

  /// By source, and then by cell set.
  const std::vector<std::vector<ConditionValues>>& sources() const { return sources_; }

  /// kg/s withdrawn by each source, summed over its cells.
  std::vector<double> source_rates() const;

  /// The sum of a field over the cells that each Dirichlet condition holds. It changes the field.
  std::vector<double> split_among_dirichlet(const Vector& field) {
    return split_among(dirichlet_, field);
  }

 private:
  Space space_;
  std::shared_ptr<const Halo> halo_;
  std::vector<ConditionValues> dirichlet_;
  std::vector<std::vector<ConditionValues>> sources_;
  bool follow_pressure_ = false;
  Vector dirichlet_pressure_, withdrawal_;
};

}  // namespace flow3d
