#include "flow/conditions.hpp"

#include <cmath>
#include <limits>

#include "core/log.hpp"

namespace flow3d {
namespace {

std::vector<double> sample(const Table& function, double time, const std::vector<Vec3>& centres) {
  std::vector<double> values;
  values.reserve(centres.size());
  for (const Vec3& centre : centres) values.push_back(evaluate(function, time, centre));
  return values;
}

std::string cells_in_words(const Specification& entry, GlobalIndex count) {
  return fmt::format("{}{} cell{}", entry.function ? "times its function, in " : "in ", count,
                     count == 1 ? "" : "s");
}

}  // namespace

Selection select_pinned(const Mesh& mesh, const Specification& pin, EmptySets empty_sets) {
  Selection selection = select_cells(mesh, pin, empty_sets);
  log_line("condition  '{}' holds {:g} Pa {}", pin.name, pin.scale,
           cells_in_words(pin, selection.total));
  return selection;
}

Selection select_source(const Mesh& mesh, const Specification& source, EmptySets empty_sets) {
  Selection selection = select_cells(mesh, source, empty_sets);
  log_line("condition  '{}' {} {:g} kg/s in all, {}", source.name,
           source.scale < 0 ? "injects" : "withdraws", std::abs(source.scale),
           cells_in_words(source, selection.total));
  return selection;
}

Conditions::Conditions(const Mesh& mesh, const Case& input, EmptySets empty_sets)
    : halo_(mesh.halo),
      pinned_pressure_("conditions::pinned_pressure", halo_->owned_and_ghosts()),
      withdrawal_("conditions::withdrawal", halo_->owned()) {
  for (const Specification& pin : input.pins) {
    add_terms(mesh, pin, select_pinned(mesh, pin, empty_sets), pins_);
  }
  for (Specification source : input.sources) {
    const Selection selection = select_source(mesh, source, empty_sets);
    // The rate is shared by the count of cells, whatever their sizes.
    if (selection.total > 0) source.scale /= static_cast<double>(selection.total);
    add_terms(mesh, source, selection, sources_);
  }
}

void Conditions::add_terms(const Mesh& mesh, const Specification& entry, const Selection& selection,
                           std::vector<Term>& terms) {
  for (const std::vector<int>& cells : selection.sets) {
    if (cells.empty()) continue;
    std::vector<Vec3> centres;
    std::vector<double> weights(cells.size(), 1);
    if (entry.function && depends_on_place(*entry.function)) {
      for (const int i : cells) centres.push_back(mesh.centre[i]);
      weights = sample(*entry.function, 0, centres);
      if (!depends_on_time(*entry.function)) centres = {};
    }
    terms.push_back({entry, to_device("conditions::cells", cells),
                     to_device("conditions::weights", weights), std::move(centres)});
  }
}

void Conditions::apply(const std::vector<Term>& terms, double time, double keep,
                       const Vector& field) {
  for (const auto& [entry, cells, weights, centres] : terms) {
    if (time < entry.begin || time >= entry.end) continue;
    double scale = entry.scale;
    if (!centres.empty()) {
      const std::vector<double> values = sample(*entry.function, time, centres);
      device::copy_in(values.data(), weights.data(), values.size() * sizeof(double));
    } else if (entry.function && !depends_on_place(*entry.function)) {
      scale *= evaluate(*entry.function, time, {});
    }
    scatter(scale, weights, cells, keep, field);
  }
}

void Conditions::set_time(double time) {
  fill(pinned_pressure_, std::numeric_limits<double>::quiet_NaN());
  apply(pins_, time, 0, pinned_pressure_);  // The last one wins.
  halo_->exchange(pinned_pressure_);

  fill(withdrawal_, 0);
  apply(sources_, time, 1, withdrawal_);  // They add up.
}

}  // namespace flow3d
