#include "output/snapshot.hpp"

#include <numeric>

#include "core/text.hpp"
#include "flow/sampling.hpp"
#include "mesh/box.hpp"

namespace flow3d {
namespace {

/// Makes an array of each field that is wanted.
struct Gatherer {
  const std::vector<int>& objects;
  const std::vector<std::string>& wanted;
  std::vector<DataArray> arrays{};

  template <class ValueOf>
  void scalar(const std::string& name, const ValueOf& value_of) {
    if (!contains(wanted, name)) return;
    std::vector<decltype(value_of(0))> values(objects.size());
    std::transform(objects.begin(), objects.end(), values.begin(), value_of);
    arrays.push_back({name, 1, std::move(values)});
  }

  template <class ValueOf>
  void vector(const std::string& name, const ValueOf& value_of) {
    if (!contains(wanted, name)) return;
    std::vector<double> values;
    values.reserve(3 * objects.size());
    for (const int i : objects) {
      const Vec3 value = value_of(i);
      values.insert(values.end(), value.values, value.values + 3);
    }
    arrays.push_back({name, 3, std::move(values)});
  }
};

/// No ghost is written.
std::int64_t ghost_rank(int /*element*/) { return -1; }

/// The value given to each side in the last step. A later entry overrides an earlier one.
std::map<int, double> given_on_faces(const Snapshot& snapshot,
                                     const std::vector<Specification>& entries,
                                     const std::vector<Selection>& selections) {
  std::map<int, double> given;
  const TimeSpan so_far{snapshot.input.schedule.start, snapshot.state.time};
  const double time = so_far.last_moment();
  for (std::size_t e = 0; e < entries.size(); ++e) {
    const Specification& entry = entries[e];
    if (!entry.acts_in(so_far)) continue;
    for (const std::vector<int>& sides : selections[e].sets) {
      std::vector<double> values(sides.size());
      sample(
          entry, sides.size(),
          [&](std::size_t k) { return arguments_at(snapshot.mesh.face(sides[k]).centre, time); },
          [&](std::size_t k, double value) { values[k] = value; });
      for (std::size_t k = 0; k < sides.size(); ++k) given[sides[k]] = values[k];
    }
  }
  return given;
}

void add_heat_fields(const Snapshot& snapshot, const Region& region, Gatherer& add) {
  const InitialFields& initial = snapshot.initial;
  const ThermalMaterial& thermal = region.thermal;
  const auto h = [&](int i) {
    return enthalpy(snapshot.input.heat.value(), snapshot.temperature(i));
  };
  const auto U = [&](int i) { return rock_energy(thermal.rock, snapshot.temperature(i)); };
  add.scalar("initialTemperature", [&](int i) { return initial.temperature[i]; });
  add.scalar("energy", [&](int i) {
    const double phi = initial.porosity[i];
    return snapshot.mesh.volume[i] *
           (fluid_mass(snapshot.material(i), phi, snapshot.pressure[i]) * h(i) +
            solid_fraction(region.material.pores, phi, initial.pressure[i]) * U(i));
  });
  add.scalar(region.fluid_name + "_enthalpy", h);
  add.scalar(region.fluid_name + "_internalEnergy", h);
  add.scalar(thermal.rock_name + "_internalEnergy", U);
  add.vector(thermal.conductivity_name + "_effectiveConductivity", [&](int i) {
    const Conductivity& law = thermal.conductivity;
    return permeability(as_conductor(law), law.reference, 0, snapshot.temperature(i)).value;
  });
}

}  // namespace

std::vector<DataArray> cell_fields(const Snapshot& snapshot, const Region& region,
                                   const std::vector<int>& cells,
                                   const std::vector<std::string>& wanted) {
  const Mesh& mesh = snapshot.mesh;
  Gatherer add{cells, wanted};
  add.vector("elementCenter", [&](int i) { return mesh.centre[i]; });
  add.scalar("elementVolume", [&](int i) { return mesh.volume[i]; });
  add.scalar("ghostRank", ghost_rank);
  add.scalar("localToGlobalMap", [&](int i) { return mesh.id[i]; });
  if (!region.simulated) return std::move(add.arrays);

  const InitialFields& initial = snapshot.initial;
  const Material& material = region.material;
  const std::vector<double>& p = snapshot.pressure;
  const auto rho = [&](int i) { return density(snapshot.material(i).fluid, p[i]).value; };
  const auto mu = [&](int i) { return viscosity(snapshot.material(i).fluid, p[i]).value; };
  const auto phi = [&](int i) {
    return pore_space(material.pores, initial.porosity[i], p[i]).value;
  };
  add.scalar("pressure", [&](int i) { return p[i]; });
  add.scalar("initialPressure", [&](int i) { return initial.pressure[i]; });
  add.scalar("deltaPressure", [&](int i) { return p[i] - initial.pressure[i]; });
  add.scalar("mass", [&](int i) { return mesh.volume[i] * phi(i) * rho(i); });
  if (!snapshot.velocity.empty())
    add.vector("darcyVelocity", [&](int i) { return snapshot.velocity[i]; });
  add.vector("gridIndex", [&](int i) {
    const Piece grid{{}, {mesh.grid_size[0], mesh.grid_size[1], mesh.grid_size[2]}};
    const Index3 cell = grid.cell_at(static_cast<int>(mesh.id[i]));
    return Vec3{cell[0] + 1.0, cell[1] + 1.0, cell[2] + 1.0};
  });
  add.scalar("mobility", [&](int i) { return rho(i) / mu(i); });
  add.scalar("temperature", [&](int i) { return snapshot.temperature(i); });
  add.scalar("netToGross", [&](int i) { return initial.net_to_gross[i]; });
  add.scalar("gravityCoefficient",
             [&](int i) { return dot(snapshot.input.gravity, mesh.centre[i]); });
  add.scalar(region.fluid_name + "_density", rho);
  add.scalar(region.fluid_name + "_viscosity", mu);
  add.scalar(region.porosity_name + "_porosity", phi);
  add.scalar(region.porosity_name + "_referencePorosity",
             [&](int i) { return initial.porosity[i]; });
  add.vector(region.permeability_name + "_permeability",
             [&](int i) { return permeability_of(material, initial, i, p[i]); });
  if (snapshot.input.heat) add_heat_fields(snapshot, region, add);
  return std::move(add.arrays);
}

std::vector<DataArray> face_fields(const Snapshot& snapshot, const std::vector<int>& sides,
                                   const std::vector<std::string>& wanted) {
  const Mesh& mesh = snapshot.mesh;
  std::map<int, double> given;
  if (contains(wanted, "facePressure"))
    given =
        given_on_faces(snapshot, snapshot.input.face_pressures, snapshot.placement.face_pressures);
  Gatherer add{sides, wanted};
  add.vector("faceCenter", [&](int side) { return mesh.face(side).centre; });
  add.scalar("faceArea", [&](int side) { return length(mesh.face(side).area); });
  add.scalar("facePressure", [&](int side) {
    return snapshot.face_pressure.empty() ? given[side] : snapshot.face_pressure[side];
  });
  if (contains(wanted, "faceTemperature"))
    given = given_on_faces(snapshot, snapshot.input.face_temperatures,
                           snapshot.placement.face_temperatures);
  add.scalar("faceTemperature", [&](int side) { return given[side]; });
  add.scalar("permeabilityTransMultiplier",
             [&](int side) { return snapshot.initial.multiplier[side]; });
  return std::move(add.arrays);
}

std::vector<DataArray> well_fields(const Snapshot& snapshot, int well,
                                   const std::vector<std::string>& wanted) {
  const WellState& state = snapshot.state.wells[well];
  const Well bore = at_temperature(snapshot.input.wells[well], state.temperature);
  std::vector<int> elements(bore.elements());
  std::iota(elements.begin(), elements.end(), 0);

  Gatherer add{elements, wanted};
  add.vector("elementCenter", [&](int e) { return bore.centre(e); });
  add.scalar("elementVolume", [&](int e) { return bore.volume(e); });
  add.scalar("ghostRank", ghost_rank);
  add.scalar("pressure", [&](int e) { return state.p[e]; });
  add.scalar("connectionRate", [&](int e) { return state.q[e]; });
  add.scalar("wellTemperature", [&](int /*element*/) {
    return state.temperature.value_or(snapshot.input.temperature);
  });
  add.scalar(bore.fluid_name + "_density",
             [&](int e) { return density(bore.fluid, state.p[e]).value; });
  add.scalar(bore.fluid_name + "_viscosity",
             [&](int e) { return viscosity(bore.fluid, state.p[e]).value; });
  return std::move(add.arrays);
}

}  // namespace flow3d
