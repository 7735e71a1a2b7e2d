#include "flow/conditions.hpp"

namespace flow3d {

Conditions::Conditions(const Mesh& mesh, const InitialFields& fields, const Case& input,
                       const Layout& layout, std::shared_ptr<const Halo> halo)
    : halo_(std::move(halo)),
      sources_(input.sources.size()),
      pinned_pressure_("conditions::pinned_pressure", halo_->owned_and_ghosts()),
      withdrawal_("conditions::withdrawal", mesh.owned()) {
  const auto add = [&](Term::Kind kind, const Specification& entry, const Selection& selection,
                       std::vector<Term>& terms) {
    for (const std::vector<int>& cells : selection.sets) {
      terms.emplace_back(mesh.comm(), kind, input.schedule.timeline, entry, cells,
                         [&](std::size_t k) { return arguments_of(mesh, fields, cells[k]); });
      follow_pressure_ = follow_pressure_ || terms.back().follows_pressure();
    }
  };
  for (std::size_t k = 0; k < input.pins.size(); ++k)
    add(Term::Kind::pressure, input.pins[k], layout.pins[k], pins_);
  for (std::size_t k = 0; k < input.sources.size(); ++k) {
    // The rate is shared by the count of cells, whatever their sizes.
    Specification share = input.sources[k];
    share.scale /= std::max(static_cast<double>(layout.sources[k].total), 1.0);
    add(Term::Kind::rate, share, layout.sources[k], sources_[k]);
  }
}

void Conditions::update(TimeSpan step, const ConstVector& pressure) {
  fill(pinned_pressure_, NAN);
  for (Term& pin : pins_) pin.apply(step, pressure, 0, pinned_pressure_);  // The last one wins.
  halo_->exchange(pinned_pressure_);

  fill(withdrawal_, 0);
  for (std::vector<Term>& source : sources_) {
    for (Term& term : source) term.apply(step, pressure, 1, withdrawal_);  // They add up.
  }
}

std::vector<double> Conditions::source_rates() const {
  std::vector<double> rates(sources_.size());
  for (std::size_t k = 0; k < rates.size(); ++k) {
    for (const Term& term : sources_[k]) rates[k] += term.total();
  }
  return rates;
}

}  // namespace flow3d
