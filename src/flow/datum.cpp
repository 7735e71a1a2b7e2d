#include "flow/datum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/log.hpp"

namespace flow3d {
namespace {

/// The net rate accepted in a closed region, as a fraction of the gross rate. It is not 0 because a
/// deck gives its rates to only a few digits.
constexpr double most_imbalance = 1e-6;

/// Added to each cell's mass, in kg, so that a region without pore space keeps its unweighted mean.
constexpr double least_weight = 1e-30;

bool has_rigid_region(const Case& input) {
  return std::any_of(input.regions.begin(), input.regions.end(), [](const Region& region) {
    const Material& material = region.material;
    return region.simulated && material.fluid.compressibility == 0 &&
           material.pores.compressibility == 0;
  });
}

}  // namespace

Datum::Datum(Space space, const Mesh& mesh, const Case& input)
    : space_(std::move(space)),
      mesh_(mesh),
      has_sources_(!input.sources.empty()),
      is_steady_(input.is_steady),
      expands_(
          std::any_of(input.regions.begin(), input.regions.end(),
                      [](const Region& region) { return region.thermal.fluid.expansion > 0; })),
      may_be_closed_(is_steady_ || has_rigid_region(input)),
      newton_tolerance_(input.newton.tolerance) {}

// Column j of the Jacobian sums to d(storage + outflow)/dp_j, so a closed region has zero sums.
bool Datum::prepare(const Step& step, const ConstVector& pressure, const LinearSystem& system,
                    Wells& wells) {
  if (has_sources_ && step.span.end != std::exchange(checked_step_end_, step.span.end))
    check_sealed_cells(step, system);
  if (!may_be_closed_) return true;
  const Matrix& J = system.jacobian;
  regions_ =
      find_closed_regions(J, row_statistics(J, arena_), RowProperty::zero_column_sum, arena_);
  if (regions_.count() == 0) return true;

  weights_ = arena_.take<double>("datum::weights", J.rows.owned());
  fill(space_, weights_, 0);
  fill(space_, weights_.slice(0, mesh_.owned()), least_weight);
  axpby(space_, 1, step.old_mass, 1, weights_.slice(0, mesh_.owned()));
  masses_ = sum_by_region(regions_, weights_, arena_).net;

  const std::vector<double> net = sum_by_region(regions_, system.rhs, arena_).net;
  if (!is_balanced(step, pressure, J, net, wells)) return false;
  if (!is_steady_ && !std::exchange(stated_, true)) {
    warn(
        "nothing fixes the pressure level in {} closed region{} without compressibility, such as "
        "{}. The datum: each keeps its mean pressure, weighted by mass",
        regions_.count(), regions_.count() == 1 ? "" : "s", describe_region(0, J));
  }
  subtract_shares(regions_, net, weights_, masses_, system.rhs, arena_);
  ground(regions_, J, arena_);
  if (system.symmetric) ground(regions_, *system.symmetric, arena_);
  return true;
}

// A sealed cell gets nonzero_diagonal(0), so the test for zero column sums misses it. One check in
// each step is enough, since the cell's rate is the same in all Newton iterations.
void Datum::check_sealed_cells(const Step& step, const LinearSystem& system) const {
  collectively(mesh_.comm(), [&] {
    const std::optional<int> cell = first_sealed_source(step, system);
    if (!cell) return;
    const Vec3 x = mesh_.centre[*cell];
    throw bad_input(fmt::format(
        "in the step to {:g} s, the cell at ({:g}, {:g}, {:g}) is sealed and can store nothing, "
        "but has a net rate of {:g} kg/s. Leave it out of the source's set, or give it a "
        "permeability, or a porosity and a compressibility",
        step.span.end, x[0], x[1], x[2],
        std::abs(to_host(step.withdrawal.slice(*cell, 1)).front())));
  });
}

// An imbalance that is accepted stays in the residual, so it must be below Newton's tolerance.
bool Datum::is_balanced(const Step& step, const ConstVector& pressure, const Matrix& J,
                        const std::vector<double>& net, Wells& wells) {
  const int cells = mesh_.owned();
  const Vector work = arena_.take<double>("datum::work", J.rows.owned());
  const auto gross_in_cells = [&] {
    fill(space_, work.slice(cells, work.size() - cells), 0);
    return sum_by_region(regions_, work, arena_).gross;
  };
  copy(space_, step.withdrawal, work.slice(0, cells));
  const std::vector<double> sources = gross_in_cells();
  diagonal(J, work);
  scale_by(space_, std::numeric_limits<double>::epsilon(), work, pressure, 0, work);
  const std::vector<double> rounding = gross_in_cells();

  std::vector<double> deficits(regions_.count());
  for (int r = 0; r < regions_.count(); ++r) {
    const double allowed = std::min(most_imbalance * step.dt * (sources[r] + wells.gross_rate()),
                                    0.5 * newton_tolerance_ * masses_[r]);
    if (std::abs(net[r]) > allowed + rounding[r]) deficits[r] = -net[r];
  }
  const auto first =
      std::find_if(deficits.begin(), deficits.end(), [](double d) { return d != 0; });
  if (first == deficits.end()) return true;

  fill(space_, work, 0);
  subtract_means(regions_, deficits, regions_.sizes, work, arena_);
  if (wells.switch_to_bhp(work)) return false;
  const std::string region = describe_region(static_cast<int>(first - deficits.begin()), J);
  const std::string rate =
      fmt::format("{:g} kg/s {}", std::abs(*first) / step.dt, *first < 0 ? "into" : "out of");
  if (is_steady_) {
    throw bad_input(
        fmt::format("there is no steady state, since {} are closed, but have a net rate of {} "
                    "them. Balance the sources and the wells' rates, or add a given pressure",
                    region, rate));
  }
  throw bad_input(fmt::format(
      "in the step to {:g} s, {} are closed and have no compressibility, but have a net rate of "
      "{} them. Balance the sources and the wells' rates, or add a compressibility or a "
      "given pressure{}",
      step.span.end, region, rate,
      expands_ ? ". That rate includes what the thermalExpansionCoeff drives" : ""));
}

std::string Datum::describe_region(int region, const Matrix& J) {
  const Vector is_cell = arena_.take<double>("datum::is_cell", J.rows.owned());
  fill(space_, is_cell, 0);
  fill(space_, is_cell.slice(0, mesh_.owned()), 1);
  const double cells = sum_by_region(regions_, is_cell, arena_).net[region];

  // A well's row comes after a cell that it perforates, so the first row is a cell's.
  const GlobalIndex row = regions_.first_rows[region];
  std::vector<Vec3> centre;
  if (J.rows.owns(row)) centre.push_back(mesh_.centre[row - J.rows.first()]);
  const Vec3 x = all_gather(J.comm(), centre).items.front();
  return fmt::format("the {} cells joined to that at ({:g}, {:g}, {:g})", cells, x[0], x[1], x[2]);
}

double Datum::apply(const Step& step, const ConstVector& pressure, const Vector& update) {
  if (!may_be_closed_) return 0;
  const int cells = mesh_.owned();
  const Vector change = arena_.take<double>("datum::change", update.size());
  const auto find_change = [&] {
    fill(space_, change, 0);
    copy(space_, pressure.slice(0, cells), change.slice(0, cells));
    axpby(space_, -1, step.old_pressure.slice(0, cells), 1, change.slice(0, cells));
    axpby(space_, 1, update, 1, change);
  };
  if (regions_.count() > 0) {
    find_change();
    scale_by(space_, 1, weights_, change, 0, change);
    subtract_means(regions_, sum_by_region(regions_, change, arena_).net, masses_, update, arena_);
  }
  find_change();
  return dot(space_, mesh_.comm(), step.old_mass, change.slice(0, cells)) /
         (sum(space_, mesh_.comm(), step.old_mass) + least_weight);
}

}  // namespace flow3d
