#include "flow/fields.hpp"

#include "flow/sampling.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

using Targets = std::vector<std::vector<double>*>;

std::vector<double>* stored(OptionalField& field, std::size_t size) {
  field.values.resize(size, field.usual);
  return &field.values;
}

/// The arrays that hold a field. A component of -1 selects all three permeabilities.
Targets targets_of(Field field, int component, InitialFields& fields) {
  auto& [kx, ky, kz] = fields.permeability;
  switch (field) {
    case Field::pressure: return {&fields.pressure};
    case Field::porosity: return {&fields.porosity};
    case Field::net_to_gross: return {stored(fields.net_to_gross, kx.size())};
    case Field::temperature: return {stored(fields.temperature, kx.size())};
    case Field::permeability: break;
  }
  return component < 0 ? Targets{&kx, &ky, &kz} : Targets{&fields.permeability[component]};
}

bool may_be_negative(Field field) {
  return field == Field::pressure || field == Field::temperature;
}

/// Cells that are not simulated often hold a marker for no value, and are passed over.
void import_array(const Mesh& mesh, const Case& input, const Import& import,
                  InitialFields& fields) {
  const std::vector<bool> blocks = simulated_blocks(input, import.blocks);
  const Targets targets = targets_of(import.field, -1, fields);
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    for (std::size_t c = 0; blocks[mesh.block[i]] && c < targets.size(); ++c) {
      const double value = (*targets[c])[i] = mesh.arrays[import.array][i * targets.size() + c];
      if (std::isfinite(value) && (value >= 0 || may_be_negative(import.field))) continue;
      throw bad_input(
          import.where,
          fmt::format("the array '{}' gives cell {} the value {}, which that field cannot "
                      "take; correct it, or leave the cell out of the targetRegions",
                      import.name, mesh.id[i], value));
    }
  });
}

Error negative_value(const Specification& entry, const std::string& place, double value) {
  return bad_input(entry.where,
                   fmt::format("'{}' gives {} the value {}, which that field cannot take; "
                               "check its scale and its function",
                               entry.name, place, value));
}

void assign(const Mesh& mesh, const InitialValue& initial, const std::vector<int>& cells,
            InitialFields& fields) {
  const Targets targets = targets_of(initial.field, initial.component, fields);
  sample(
      initial.specification, cells.size(),
      [&](std::size_t k) { return arguments_of(mesh, fields, cells[k]); },
      [&](std::size_t k, double value) {
        if (value < 0 && !may_be_negative(initial.field)) {
          throw negative_value(initial.specification, fmt::format("cell {}", mesh.id[cells[k]]),
                               value);
        }
        for (std::vector<double>* target : targets) (*target)[cells[k]] = value;
      });
}

void assign_multipliers(const Mesh& mesh, const Specification& entry, const std::vector<int>& sides,
                        OptionalField& multiplier) {
  std::vector<double>& values = *stored(multiplier, mesh.sides());
  sample(
      entry, sides.size(), [&](std::size_t k) { return arguments_at(mesh.face(sides[k]).centre); },
      [&](std::size_t k, double value) {
        if (value < 0) throw negative_value(entry, "a face", value);
        values[sides[k]] = value;
      });
}

void check_cell(const Mesh& mesh, const Region& region, const InitialFields& fields, int i) {
  const Material& material = region.material;
  const double p = fields.pressure[i];
  if (const double lowest = lowest_pressure(material); !(p > lowest)) {
    throw bad_input(region.where,
                    fmt::format("cell {} starts at {:g} Pa, but this region's density, viscosity "
                                "or porosity is not positive below {:g} Pa; check the reference "
                                "pressures, and that compressibilities are in 1/Pa",
                                mesh.id[i], p, lowest));
  }
  if (material.permeability.kind == PermeabilityLaw::Kind::constant) return;
  const Vec3 k = permeability_of(material, fields, i, p);
  if (!(std::isfinite(k[0] + k[1] + k[2]) && std::min({k[0], k[1], k[2]}) >= 0)) {
    throw bad_input(region.where,
                    fmt::format("the law of '{}' gives cell {} no usable permeability at {:g} Pa "
                                "and a porosity of {:g}; check its constants",
                                region.permeability_name, mesh.id[i], p, fields.porosity[i]));
  }
}

void finish_cell(const Mesh& mesh, const Case& input, int i, InitialFields& fields) {
  auto& [kx, ky, kz] = fields.permeability;
  const Region& region = input.region_of(mesh.block[i]);
  if (!region.simulated) {
    fields.pressure[i] = idle_pressure(input);
    fields.porosity[i] = kx[i] = ky[i] = kz[i] = 0;
    return;
  }
  // Shale layers too thin to mesh take away pore space and horizontal flow.
  fields.porosity[i] *= fields.net_to_gross[i];
  if (region.material.permeability.kind == PermeabilityLaw::Kind::constant) {
    kx[i] *= fields.net_to_gross[i];
    ky[i] *= fields.net_to_gross[i];
  }
  check_cell(mesh, region, fields, i);
}

}  // namespace

InitialFields make_initial_fields(const Mesh& mesh, const Case& input, EmptySets empty_sets) {
  InitialFields fields;
  fields.temperature.usual = input.temperature;
  auto& [kx, ky, kz] = fields.permeability;
  for (std::vector<double>* field : {&fields.pressure, &fields.porosity, &kx, &ky, &kz}) {
    *field = large_vector<double>(mesh.owned());
  }
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    const Region& region = input.region_of(mesh.block[i]);
    fields.porosity[i] = region.porosity;
    for (int axis = 0; axis < 3; ++axis) fields.permeability[axis][i] = region.permeability[axis];
  });

  for (const Import& import : input.imports)
    collectively(mesh.comm(), [&] { import_array(mesh, input, import, fields); });
  for (const InitialValue& initial : input.initial_values) {
    check_table_ranges(mesh, initial.specification);
    for (const std::vector<int>& cells :
         select_cells(mesh, initial.specification, empty_sets).sets) {
      collectively(mesh.comm(), [&] { assign(mesh, initial, cells, fields); });
    }
  }
  for (const Specification& entry : input.face_multipliers) {
    const Selection selection = select_sides(mesh, entry, empty_sets);
    check_table_ranges(mesh, entry, selection);
    for (const std::vector<int>& sides : selection.sets) {
      collectively(mesh.comm(), [&] { assign_multipliers(mesh, entry, sides, fields.multiplier); });
    }
  }
  for (const Equilibrium& each : input.equilibria) equilibrate(mesh, input, each, fields.pressure);

  collectively(mesh.comm(), [&] {
    for_each_on_host(mesh.owned(),
                     [&](std::size_t i) { finish_cell(mesh, input, static_cast<int>(i), fields); });
  });
  return fields;
}

Arguments arguments_of(const Mesh& mesh, const InitialFields& fields, int cell) {
  Arguments at = arguments_at(mesh.centre[cell]);
  at[Variable::pressure] = fields.pressure[cell];
  at[Variable::volume] = mesh.volume[cell];
  at[Variable::porosity] = fields.porosity[cell];
  at[Variable::net_to_gross] = fields.net_to_gross[cell];
  at[Variable::kx] = fields.permeability[0][cell];
  at[Variable::ky] = fields.permeability[1][cell];
  at[Variable::kz] = fields.permeability[2][cell];
  return at;
}

std::vector<bool> simulated_blocks(const Case& input, std::vector<bool> blocks) {
  blocks.resize(input.region_of_block.size(), true);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    blocks[b] = blocks[b] && input.region_of(static_cast<int>(b)).simulated;
  }
  return blocks;
}

Specification where_simulated(const Case& input, Specification entry) {
  entry.blocks = simulated_blocks(input, entry.blocks);
  return entry;
}

int first_simulated_region(const Case& input) {
  int region = 0;
  while (!input.regions[region].simulated) ++region;
  return region;
}

}  // namespace flow3d
