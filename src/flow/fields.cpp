#include "flow/fields.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/host_loops.hpp"
#include "flow/laws.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

using Targets = std::vector<std::vector<double>*>;

void assign(const Mesh& mesh, const InitialValue& initial, const std::vector<int>& cells,
            const Targets& targets) {
  const Specification& entry = initial.specification;
  for_each_on_host(cells.size(), [&](std::size_t k) {
    const int i = cells[k];
    const double value =
        entry.scale * (entry.function ? evaluate(*entry.function, 0, mesh.centre[i]) : 1);
    if (!std::isfinite(value) || (value < 0 && initial.field != Field::pressure)) {
      throw bad_input(entry.where,
                      fmt::format("'{}' gives cell {} the value {}, which that field cannot take; "
                                  "check its scale and its function",
                                  entry.name, mesh.id[i], value));
    }
    for (std::vector<double>* target : targets) (*target)[i] = value;
  });
}

void check_pressure(const Mesh& mesh, const Case& input, const std::vector<double>& pressure) {
  std::vector<double> lowest;
  for (const Region& region : input.regions)
    lowest.push_back(lowest_pressure(region.fluid, region.pores));
  for (int i = 0; i < mesh.owned(); ++i) {
    const int region = input.region_of_block[mesh.block[i]];
    if (pressure[i] > lowest[region]) continue;
    throw bad_input(input.regions[region].where,
                    fmt::format("cell {} starts at {:g} Pa, but this region's density, viscosity "
                                "or porosity is not positive below {:g} Pa; check the reference "
                                "pressures, and that compressibilities are in 1/Pa",
                                mesh.id[i], pressure[i], lowest[region]));
  }
}

}  // namespace

InitialFields make_initial_fields(const Mesh& mesh, const Case& input, EmptySets empty_sets) {
  InitialFields fields;
  auto& [kx, ky, kz] = fields.permeability;
  for (std::vector<double>* field : {&fields.pressure, &fields.porosity, &kx, &ky, &kz}) {
    *field = large_vector<double>(mesh.owned());
  }
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    const Region& region = input.regions[input.region_of_block[mesh.block[i]]];
    fields.porosity[i] = region.porosity;
    for (int axis = 0; axis < 3; ++axis) fields.permeability[axis][i] = region.permeability[axis];
  });

  std::vector<double> net_to_gross;
  for (const InitialValue& initial : input.initial_values) {
    Targets targets;
    switch (initial.field) {
      case Field::pressure: targets = {&fields.pressure}; break;
      case Field::porosity: targets = {&fields.porosity}; break;
      case Field::permeability:
        targets = initial.component < 0 ? Targets{&kx, &ky, &kz}
                                        : Targets{&fields.permeability[initial.component]};
        break;
      case Field::net_to_gross:
        net_to_gross.resize(mesh.owned(), 1);
        targets = {&net_to_gross};
        break;
    }
    const Selection selection = select_cells(mesh, initial.specification, empty_sets);
    collectively(mesh.comm(), [&] {
      for (const std::vector<int>& cells : selection.sets) assign(mesh, initial, cells, targets);
    });
  }

  collectively(mesh.comm(), [&] { check_pressure(mesh, input, fields.pressure); });

  // Shale layers too thin to mesh take away pore space and horizontal flow.
  for (std::size_t i = 0; i < net_to_gross.size(); ++i) {
    for (std::vector<double>* field : {&fields.porosity, &kx, &ky}) (*field)[i] *= net_to_gross[i];
  }
  return fields;
}

}  // namespace flow3d
