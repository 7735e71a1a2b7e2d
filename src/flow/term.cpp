#include "flow/term.hpp"

#include "flow/sampling.hpp"
#include "runtime/collective.hpp"

namespace flow3d {

Term::Term(MPI_Comm comm, Kind kind, const Timeline& timeline, Specification entry,
           const std::vector<int>& places,
           const std::function<Arguments(std::size_t)>& arguments_of)
    : comm_(comm),
      entry_(std::move(entry)),
      averaged_(kind == Kind::rate && entry_.function &&
                depends_on(*entry_.function, Variable::time)),
      timeline_(timeline),
      places_(to_device("term::places", places)),
      weights_(filled("term::weights", places.size(), 1)) {
  of_time_alone_ = !entry_.function || !varies_in_space(*entry_.function);
  if (of_time_alone_) return;
  follows_pressure_ = depends_on(*entry_.function, Variable::pressure);
  changes_shape_ = follows_pressure_ || depends_on(*entry_.function, Variable::time);
  if (changes_shape_) {
    for (std::size_t k = 0; k < places.size(); ++k) arguments_.push_back(arguments_of(k));
  } else {
    weigh({}, arguments_of);
  }
}

double Term::value_in(TimeSpan step, Evaluator& function, const Arguments& at) const {
  return averaged_ ? mean_over(step, timeline_.bends, function, at) : function(at);
}

void Term::weigh(TimeSpan step, const std::function<Arguments(std::size_t)>& arguments_of) {
  std::vector<double> values(weights_.size());
  collectively(comm_, [&] {
    sample(
        entry_, values.size(), arguments_of,
        [&](std::size_t k, double value) { values[k] = value; },
        [&](Evaluator& function, const Arguments& at) { return value_in(step, function, at); });
  });
  copy_in(values, weights_);
}

void Term::apply(TimeSpan step, const ConstVector& pressure, double keep, const Vector& field) {
  const double time = step.last_moment();
  factor_ = entry_.acts_in(step) ? 1 : 0;
  if (factor_ == 0) return;
  if (of_time_alone_) {
    sample(
        entry_, 1, [&](std::size_t /*k*/) { return arguments_at({}, time); },
        [&](std::size_t /*k*/, double value) { factor_ = value; },
        [&](Evaluator& function, const Arguments& at) { return value_in(step, function, at); });
  } else if (changes_shape_) {
    if (follows_pressure_) gather(pressure, places_, weights_);
    const std::vector<double> p = follows_pressure_ ? to_host(weights_) : std::vector<double>();
    weigh(step, [&](std::size_t k) {
      Arguments at = arguments_[k];
      at[Variable::time] = time;
      if (follows_pressure_) at[Variable::pressure] = p[k];
      return at;
    });
  }
  scatter(factor_, weights_, places_, keep, field);
}

}  // namespace flow3d
