#pragma once

#include <functional>

#include "deck/specification.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

/// The values that a specification gives to some places of a field on the device. All is
/// collective.
///
/// A value is usually a weight that never changes, times a function of time, and then a step sends
/// the device a single number. Other functions are evaluated on the host.
class Term {
 public:
  /// A rate takes its mean over a step, so that the mass comes out right. A pressure takes its
  /// value at the step's end, as backward Euler has it.
  enum class Kind { rate, pressure };

  /// arguments_of(k) describes places[k]. The case's timeline must outlive it.
  Term(MPI_Comm comm, Kind kind, const Timeline& timeline, Specification entry,
       const std::vector<int>& places, const std::function<Arguments(std::size_t)>& arguments_of);

  bool follows_pressure() const { return follows_pressure_; }

  /// field = keep field + value in its places, if it acts in the step.
  /// The pressure is numbered as the field is.
  void apply(TimeSpan step, const ConstVector& pressure, double keep, const Vector& field);

  /// Of the values last applied, over all ranks.
  double total() const { return factor_ == 0 ? 0 : factor_ * sum(comm_, weights_); }

 private:
  void weigh(TimeSpan step, const std::function<Arguments(std::size_t)>& arguments_of);
  double value_in(TimeSpan step, Evaluator& function, const Arguments& at) const;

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

}  // namespace flow3d
