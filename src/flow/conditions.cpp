#include "flow/conditions.hpp"

#include "flow/sampling.hpp"
#include "runtime/collective.hpp"

namespace flow3d {

ConditionValues::ConditionValues(const Space& space, MPI_Comm comm, Kind kind,
                                 const Timeline& timeline, Specification entry,
                                 const std::vector<int>& places,
                                 const std::function<Arguments(std::size_t)>& arguments_of)
    : space_(space),
      comm_(comm),
      entry_(std::move(entry)),
      averaged_(kind == Kind::rate && entry_.function &&
                depends_on(*entry_.function, Variable::time)),
      timeline_(timeline),
      places_(to_device("conditions::places", places)),
      weights_(filled(space, "conditions::weights", places.size(), 1)) {
  of_time_alone_ = !entry_.function || !varies_in_space(*entry_.function);
  if (of_time_alone_) return;
  follows_pressure_ = depends_on(*entry_.function, Variable::pressure);
  changes_shape_ = follows_pressure_ || depends_on(*entry_.function, Variable::time);
  if (changes_shape_) {
    for (std::size_t k = 0; k < places.size(); ++k) arguments_.push_back(arguments_of(k));
  } else {
    evaluate({}, arguments_of);
  }
}

double ConditionValues::value_in(TimeSpan step, Evaluator& function, const Arguments& at) const {
  return averaged_ ? mean_over(step, timeline_.bends, function, at) : function(at);
}

void ConditionValues::evaluate(TimeSpan step,
                               const std::function<Arguments(std::size_t)>& arguments_of) {
  std::vector<double> values(weights_.size());
  collectively(comm_, [&] {
    sample(
        entry_, values.size(), arguments_of,
        [&](std::size_t k, double value) { values[k] = value; },
        [&](Evaluator& function, const Arguments& at) { return value_in(step, function, at); });
  });
  copy_in(values, weights_);
}

void ConditionValues::apply(TimeSpan step, const ConstVector& pressure, double keep,
                            const Vector& field) {
  const double time = step.last_moment();
  acts_ = entry_.acts_in(step);
  factor_ = acts_ ? 1 : 0;
  if (!acts_) return;
  if (of_time_alone_) {
    sample(
        entry_, 1, [&](std::size_t /*k*/) { return arguments_at({}, time); },
        [&](std::size_t /*k*/, double value) { factor_ = value; },
        [&](Evaluator& function, const Arguments& at) { return value_in(step, function, at); });
  } else if (changes_shape_) {
    if (follows_pressure_) gather(space_, pressure, places_, weights_);
    const std::vector<double> p = follows_pressure_ ? to_host(weights_) : std::vector<double>();
    evaluate(step, [&](std::size_t k) {
      Arguments at = arguments_[k];
      at[Variable::time] = time;
      if (follows_pressure_) at[Variable::pressure] = p[k];
      return at;
    });
  }
  scatter(space_, factor_, weights_, places_, keep, field);
}

double ConditionValues::take(const Vector& field) {
  if (!acts_) return 0;
  if (taken_.size() != places_.size()) taken_ = Vector("conditions::taken", places_.size());
  gather(space_, field, places_, taken_);
  scatter(space_, 0, taken_, places_, 0, field);
  return sum(space_, comm_, taken_);
}

std::vector<double> split_among(std::vector<ConditionValues>& conditions, const Vector& field) {
  std::vector<double> sums(conditions.size());
  for (std::size_t k = sums.size(); k-- > 0;) sums[k] = conditions[k].take(field);
  return sums;
}

Conditions::Conditions(const Space& space, const Mesh& mesh, const InitialFields& fields,
                       const Case& input, const Placement& placement,
                       std::shared_ptr<const Halo> halo)
    : space_(space),
      halo_(std::move(halo)),
      sources_(input.sources.size()),
      dirichlet_pressure_("conditions::dirichlet_pressure", halo_->owned_and_ghosts()),
      withdrawal_("conditions::withdrawal", mesh.owned()) {
  const auto add = [&](ConditionValues::Kind kind, const Specification& entry,
                       const Selection& selection, std::vector<ConditionValues>& list) {
    for (const std::vector<int>& cells : selection.sets) {
      list.emplace_back(space, mesh.comm(), kind, input.schedule.timeline, entry, cells,
                        [&](std::size_t k) { return arguments_of(mesh, fields, cells[k]); });
      follow_pressure_ = follow_pressure_ || list.back().follows_pressure();
    }
  };
  for (std::size_t k = 0; k < input.dirichlet.size(); ++k) {
    add(ConditionValues::Kind::state, input.dirichlet[k], {{placement.dirichlet[k].merged()}},
        dirichlet_);
  }
  for (std::size_t k = 0; k < input.sources.size(); ++k) {
    // The rate is shared by the count of cells, whatever their sizes.
    Specification share = input.sources[k];
    share.scale /= std::max(static_cast<double>(placement.sources[k].total), 1.0);
    add(ConditionValues::Kind::rate, share, placement.sources[k], sources_[k]);
  }
}

void Conditions::update(TimeSpan step, const ConstVector& pressure) {
  fill(space_, dirichlet_pressure_, NAN);
  for (ConditionValues& values : dirichlet_)
    // A later entry overrides an earlier one.
    values.apply(step, pressure, 0, dirichlet_pressure_);
  halo_->exchange(space_, dirichlet_pressure_);

  fill(space_, withdrawal_, 0);
  for (std::vector<ConditionValues>& source : sources_) {
    for (ConditionValues& values : source)
      values.apply(step, pressure, 1, withdrawal_);  // Overlapping sources add up.
  }
}

std::vector<double> Conditions::source_rates() const {
  std::vector<double> rates(sources_.size());
  for (std::size_t k = 0; k < rates.size(); ++k) {
    for (const ConditionValues& values : sources_[k]) rates[k] += values.total();
  }
  return rates;
}

}  // namespace flow3d
