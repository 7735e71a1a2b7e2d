#include "flow/boundary.hpp"

#include <map>
#include <numeric>
#include <utility>

#include "core/log.hpp"
#include "flow/sampling.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

BoundaryFaces group_by_cell(const std::vector<BoundaryFace>& all,
                            const std::vector<int>& cell_of_each) {
  std::vector<int> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return cell_of_each[a] < cell_of_each[b]; });
  std::vector<int> cells;
  std::vector<int> offsets{0};
  for (const int k : order) {
    if (cells.empty() || cells.back() != cell_of_each[k]) {
      cells.push_back(cell_of_each[k]);
      offsets.push_back(offsets.back());
    }
    ++offsets.back();
  }
  return {to_device("boundary::faces", all),
          to_device("boundary::cells", cells),
          to_device("boundary::offsets", offsets),
          to_device("boundary::by_cell", order),
          Vector("boundary::outside", all.size()),
          Vector("boundary::productivity", all.size()),
          Vector("boundary::influx", all.size()),
          to_device("boundary::inflow", std::vector<double>(all.size())),
          Array<Flux>("boundary::outflow", cells.size())};
}

}  // namespace

Boundary::Boundary(const Space& space, const Mesh& mesh, const InitialFields& fields,
                   const Case& input, const Placement& placement)
    : drained(input.aquifers.size()), space_(space), gravity_(input.gravity[2]) {
  std::vector<BoundaryFace> all;
  std::vector<int> cells;
  // A side has one face for all given pressures, of which the last wins, and one for each aquifer.
  std::map<int, int> opened;
  const auto open = [&](const Selection& selection, double aquifer_density) {
    std::vector<int> places;
    for (const int side : selection.merged()) {
      const auto [found, is_new] = opened.emplace(side, static_cast<int>(all.size()));
      places.push_back(found->second);
      if (!is_new) continue;
      const Face face = mesh.face(side);
      const int i = cells.emplace_back(mesh.cell_of(side));
      all.push_back({face, dot(input.gravity, face.centre), fields.multiplier[side],
                     aquifer_density, mesh.centre[i], fields.k0(i), fields.porosity[i],
                     mesh.grid_axis(side % mesh.most_faces())});
    }
    return places;
  };

  const auto hold = [&](const std::vector<Specification>& entries,
                        const std::vector<Selection>& selections,
                        std::vector<ConditionValues>& values) {
    for (std::size_t e = 0; e < entries.size(); ++e) {
      const std::vector<int> places = open(selections[e], 0);
      values.emplace_back(space, mesh.comm(), ConditionValues::Kind::state, input.schedule.timeline,
                          entries[e], places,
                          [&](std::size_t k) { return arguments_at(all[places[k]].face.centre); });
    }
  };
  if (!input.inner_product) hold(input.face_pressures, placement.face_pressures, pressures_);
  hold(input.face_temperatures, placement.face_temperatures, temperatures_);
  for (std::size_t a = 0; a < input.aquifers.size(); ++a) {
    opened.clear();
    const std::size_t first = all.size();
    std::vector<double> shares;
    for (const int k : open(placement.aquifers[a], input.aquifers[a].density))
      shares.push_back(length(all[k].face.area));
    const double area = global_sum(mesh.comm(), std::accumulate(shares.begin(), shares.end(), 0.0));
    for (double& share : shares) share /= area;
    aquifers_.push_back({input.aquifers[a], first, to_device("boundary::shares", shares)});
  }
  faces_ = group_by_cell(all, cells);
  if (!input.heat) return;
  faces_.temperature = filled(space, "boundary::temperature", all.size(), NAN);
  faces_.thermal = to_device("boundary::thermal", std::vector<ThermalFactors>(all.size()));
  faces_.fluxes = Array<Flux>("boundary::fluxes", all.size());
}

// Carter and Tracy: with P and P' at (t + dt) / t_c, an aquifer gives
//
//     q = (beta (p_a - p - rho_a (G_a - G)) - W P') / (t_c P - t P').
void Boundary::begin_step(TimeSpan step) {
  if (pressures_.empty() && temperatures_.empty() && aquifers_.empty()) return;
  fill(space_, faces_.outside, NAN);
  for (ConditionValues& values : pressures_) values.apply(step, {}, 0, faces_.outside);
  fill(space_, faces_.temperature, NAN);
  for (ConditionValues& values : temperatures_) values.apply(step, {}, 0, faces_.temperature);

  for (std::size_t a = 0; a < aquifers_.size(); ++a) {
    auto& [aquifer, first, shares, past_table] = aquifers_[a];
    if (!aquifer.faces.acts_in(step)) continue;
    const double tau = step.end / aquifer.time_constant;
    const double last_knot = aquifer.influence.axes.front().back();
    if (tau > last_knot && !std::exchange(past_table, true)) {
      warn(
          "the influence function of '{}' ends at {:g} s, and goes on with its last slope, as that "
          "of a bounded aquifer does; for another, give a longer table",
          aquifer.faces.name, last_knot * aquifer.time_constant);
    }
    const double within = std::min(tau, last_knot);
    const double slope = slope_at(aquifer.influence, within);
    const double P = value_at(aquifer.influence, within) + slope * (tau - within);
    const double delay = aquifer.time_constant * P - step.begin * slope;
    if (!(delay > 0)) {
      throw bad_input(
          aquifer.faces.where,
          fmt::format("at {:g} s, the influence function of '{}' has P - (t / t_c) P' <= 0; "
                      "give one that is positive and concave",
                      step.end, aquifer.faces.name));
    }
    fill(space_, faces_.outside.slice(first, shares.size()),
         aquifer.pressure - aquifer.density * gravity_ * aquifer.elevation -
             drained[a] * slope / aquifer.capacity);
    axpby(space_, aquifer.capacity / delay, shares, 0,
          faces_.productivity.slice(first, shares.size()));
    if (aquifer.faces.temperature)
      fill(space_, faces_.temperature.slice(first, shares.size()), *aquifer.faces.temperature);
  }
}

void Boundary::assemble(const Model& model, const Step& step, const ConstVector& pressure,
                        const LinearSystem& system) const {
  if (faces_.cells.size() == 0) return;
  compute_flows(model, faces_, pressure);
  add_to_system(faces_, step, system);
}

void Boundary::accept(const Model& model, const Step& step, const ConstVector& pressure,
                      const Vector& inflow) {
  if (faces_.cells.size() > 0) {
    compute_flows(model, faces_, pressure);
    add_to_inflow(space_, faces_, step.dt, inflow);
  }
  for (std::size_t a = 0; a < aquifers_.size(); ++a) {
    const AquiferState& aquifer = aquifers_[a];
    drained[a] += step.dt * sum(space_, model.comm(),
                                faces_.influx.slice(aquifer.first, aquifer.shares.size()));
  }
}

std::vector<double> Boundary::split(MPI_Comm comm, const ConstVector& by_face) {
  const Vector& remaining = faces_.influx;  // Scratch space until the next flows are computed.
  copy(space_, by_face, remaining);
  std::vector<double> sums = split_among(pressures_, remaining);
  for (const AquiferState& aquifer : aquifers_)
    sums.push_back(sum(space_, comm, remaining.slice(aquifer.first, aquifer.shares.size())));
  return sums;
}

void Boundary::add_flux_moments(std::vector<Vec3>& moments) const {
  const std::vector<BoundaryFace> all = to_host(faces_.all);
  const std::vector<int> offsets = to_host(faces_.offsets);
  const std::vector<int> by_cell = to_host(faces_.by_cell);
  const std::vector<double> inflow = to_host(faces_.inflow);
  const std::vector<int> cells = to_host(faces_.cells);
  for (std::size_t c = 0; c < cells.size(); ++c) {
    Vec3& moment = moments[cells[c]];
    for (int m = offsets[c]; m < offsets[c + 1]; ++m) {
      const int k = by_cell[m];
      moment = moment - inflow[k] * (all[k].face.centre - all[k].centre);
    }
  }
}

}  // namespace flow3d
