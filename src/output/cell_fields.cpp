#include "output/cell_fields.hpp"

#include "core/text.hpp"
#include "flow/laws.hpp"

namespace flow3d {

std::vector<DataArray> cell_fields(const Snapshot& snapshot, const Region& region,
                                   const std::vector<int>& cells,
                                   const std::vector<std::string>& wanted) {
  std::vector<DataArray> arrays;
  const auto add = [&](const std::string& name, int components, auto value_at) {
    if (!contains(wanted, name)) return;
    std::vector<decltype(value_at(0, 0))> values;
    values.reserve(cells.size() * components);
    for (const int i : cells) {
      for (int c = 0; c < components; ++c) values.push_back(value_at(i, c));
    }
    arrays.push_back({name, components, std::move(values)});
  };
  const auto add_scalar = [&](const std::string& name, auto value_at) {
    add(name, 1, [&](int i, int /*component*/) { return value_at(i); });
  };

  const Mesh& mesh = snapshot.mesh;
  const InitialFields& initial = snapshot.initial;
  const std::vector<double>& p = snapshot.pressure;
  const auto rho = [&](int i) { return density(region.fluid, p[i]).value; };
  const auto phi = [&](int i) { return pore_space(region.pores, initial.porosity[i], p[i]).value; };

  add("elementCenter", 3, [&](int i, int c) { return mesh.centre[i][c]; });
  add_scalar("elementVolume", [&](int i) { return mesh.volume[i]; });
  add_scalar("ghostRank", [](int /*cell*/) { return std::int64_t{-1}; });  // No ghost is written.
  add_scalar("localToGlobalMap", [&](int i) { return mesh.id[i]; });
  add_scalar("pressure", [&](int i) { return p[i]; });
  add_scalar("deltaPressure", [&](int i) { return p[i] - initial.pressure[i]; });
  add_scalar("mass", [&](int i) { return mesh.volume[i] * phi(i) * rho(i); });
  add_scalar("temperature", [&](int /*cell*/) { return snapshot.input.temperature; });
  add_scalar(region.fluid_name + "_density", rho);
  add_scalar(region.fluid_name + "_viscosity",
             [&](int i) { return viscosity(region.fluid, p[i]).value; });
  add_scalar(region.porosity_name + "_porosity", phi);
  add_scalar(region.porosity_name + "_referencePorosity",
             [&](int i) { return initial.porosity[i]; });
  add(region.permeability_name + "_permeability", 3,
      [&](int i, int c) { return initial.permeability[c][i]; });
  return arrays;
}

}  // namespace flow3d
