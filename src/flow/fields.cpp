#include "flow/fields.hpp"

#include "flow/heat/laws.hpp"
#include "flow/sampling.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

using Targets = std::vector<std::vector<double>*>;

std::vector<double>* stored(OptionalField& field, std::size_t size) {
  field.values.resize(size, field.usual);
  return &field.values;
}

/// The arrays that hold a field. A component of -1 selects the diagonal of a permeability.
Targets targets_of(Field field, int component, InitialFields& fields) {
  auto& [kx, ky, kz] = fields.permeability;
  switch (field) {
    case Field::pressure: return {&fields.pressure};
    case Field::porosity: return {&fields.porosity};
    case Field::net_to_gross: return {stored(fields.net_to_gross, kx.size())};
    case Field::temperature: return {stored(fields.temperature, kx.size())};
    case Field::permeability: break;
  }
  if (component >= 3) return {stored(fields.cross[component - 3], kx.size())};
  return component < 0 ? Targets{&kx, &ky, &kz} : Targets{&fields.permeability[component]};
}

/// A permeability that is given by its diagonal has nothing off it.
void clear_cross(Field field, std::size_t cell, InitialFields& fields) {
  for (OptionalField& cross : fields.cross) {
    if (field == Field::permeability && !cross.values.empty()) cross.values[cell] = 0;
  }
}

bool may_be_negative(Field field, int component) {
  return field == Field::pressure || field == Field::temperature || component >= 3;
}

void set_default_cross(const Mesh& mesh, const Case& input, InitialFields& fields) {
  for (int a = 0; a < 3; ++a) {
    const auto has_it = [&](const Region& region) { return region.cross_permeability[a] != 0; };
    if (std::none_of(input.regions.begin(), input.regions.end(), has_it)) continue;
    std::vector<double>& values = *stored(fields.cross[a], mesh.owned());
    for (int i = 0; i < mesh.owned(); ++i)
      values[i] = input.region_of(mesh.block[i]).cross_permeability[a];
  }
}

/// Cells that are not simulated often hold a marker for no value, and are passed over.
void import_array(const Mesh& mesh, const Case& input, const Import& import,
                  InitialFields& fields) {
  const std::vector<bool> blocks = simulated_blocks(input, import.blocks);
  // VTK orders a symmetric tensor as xx, yy, zz, xy, yz, xz, and another by its rows.
  const std::map<int, std::vector<int>> orders{
      {1, {0}}, {3, {0, 1, 2}}, {6, {0, 1, 2, 5, 3, 4}}, {9, {0, 5, 4, 5, 1, 3, 4, 3, 2}}};
  const std::vector<int>& components = orders.at(import.components);
  Targets targets;
  for (const int component : components)
    targets.push_back(targets_of(import.field, component, fields).front());
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    if (!blocks[mesh.block[i]]) return;
    clear_cross(import.field, i, fields);
    const double* values = &mesh.arrays[import.array][i * targets.size()];
    if (targets.size() == 9 && std::abs(values[1] - values[3]) + std::abs(values[2] - values[6]) +
                                       std::abs(values[5] - values[7]) >
                                   1e-6 * std::abs(values[0] + values[4] + values[8])) {
      throw bad_input(
          import.where,
          fmt::format("the array '{}' gives cell {} an unsymmetric permeability; correct it",
                      import.name, mesh.id[i]));
    }
    for (std::size_t c = 0; c < targets.size(); ++c) {
      const double value = (*targets[c])[i] = values[c];
      if (std::isfinite(value) && (value >= 0 || may_be_negative(import.field, components[c])))
        continue;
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
        if (value < 0 && !may_be_negative(initial.field, initial.component)) {
          throw negative_value(initial.specification, fmt::format("cell {}", mesh.id[cells[k]]),
                               value);
        }
        if (initial.component < 0) clear_cross(initial.field, cells[k], fields);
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

void check_thermal_cell(const Mesh& mesh, const Region& region, const InitialFields& fields,
                        int i) {
  const double T = fields.temperature[i];
  if (rock_capacity(region.thermal.rock, T, T) < 0) {
    throw bad_input(
        region.where,
        fmt::format("cell {} starts at {:g} degrees, where '{}' has a negative heat capacity; "
                    "check its dVolumetricHeatCapacity_dTemperature",
                    mesh.id[i], T, region.thermal.rock_name));
  }
  const bool is_rigid =
      region.material.fluid.compressibility + region.material.pores.compressibility == 0;
  if (is_rigid && region.thermal.fluid.expansion > 0 && fields.porosity[i] > 0 &&
      length(fields.k0(i)) == 0) {
    throw bad_input(
        region.where,
        fmt::format(
            "cell {} has neither permeability nor compressibility, so its fluid cannot follow its "
            "thermalExpansionCoeff; give it one of those, or no porosity",
            mesh.id[i]));
  }
}

/// Turns the entries off the diagonal of K into correlations, which no law changes.
void correlate(const Mesh& mesh, const Case& input, int i, InitialFields& fields) {
  const Vec3 k = fields.k0(i);
  const Vec3 given = fields.correlations(i);
  if (given[0] == 0 && given[1] == 0 && given[2] == 0) return;
  Vec3 c{};
  for (int a = 0; a < 3; ++a) {
    if (given[a] != 0)
      c[a] = fields.cross[a].values[i] = given[a] / std::sqrt(k[(a + 1) % 3] * k[(a + 2) % 3]);
  }
  const bool is_definite = dot(c, c) < 3 && dot(c, c) - 2 * c[0] * c[1] * c[2] <= 1 + 1e-6;
  if (is_definite && input.inner_product) return;
  throw bad_input(
      input.region_of(mesh.block[i]).where,
      fmt::format("cell {} has the permeability xx, yy, zz = {:g}, {:g}, {:g} and yz, xz, xy = "
                  "{:g}, {:g}, {:g}, {}",
                  mesh.id[i], k[0], k[1], k[2], given[0], given[1], given[2],
                  is_definite
                      ? "and two-point fluxes take only its diagonal; use <SinglePhaseHybridFVM>"
                      : "which is not positive definite; check the order of its components"));
}

void finish_cell(const Mesh& mesh, const Case& input, int i, InitialFields& fields) {
  auto& [kx, ky, kz] = fields.permeability;
  const Region& region = input.region_of(mesh.block[i]);
  if (!region.simulated) {
    fields.pressure[i] = idle_pressure(input);
    if (input.heat) fields.temperature.values[i] = input.temperature;
    fields.porosity[i] = kx[i] = ky[i] = kz[i] = 0;
    return;
  }
  correlate(mesh, input, i, fields);
  // Shale layers too thin to mesh take away pore space and horizontal flow.
  fields.porosity[i] *= fields.net_to_gross[i];
  if (mesh.is_corner_point() ||
      region.material.permeability.kind == PermeabilityLaw::Kind::constant) {
    kx[i] *= fields.net_to_gross[i];
    ky[i] *= fields.net_to_gross[i];
  }
  check_cell(mesh, region, fields, i);
  if (input.heat) check_thermal_cell(mesh, region, fields, i);
}

}  // namespace

InitialFields make_initial_fields(const Mesh& mesh, const Case& input, EmptySets empty_sets) {
  InitialFields fields;
  fields.temperature.usual = input.temperature;
  if (input.heat) stored(fields.temperature, mesh.owned());
  auto& [kx, ky, kz] = fields.permeability;
  for (std::vector<double>* field : {&fields.pressure, &fields.porosity, &kx, &ky, &kz}) {
    *field = large_vector<double>(mesh.owned());
  }
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    const Region& region = input.region_of(mesh.block[i]);
    fields.porosity[i] = region.porosity;
    for (int axis = 0; axis < 3; ++axis) fields.permeability[axis][i] = region.permeability[axis];
  });

  set_default_cross(mesh, input, fields);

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
    if (mesh.is_corner_point())
      throw bad_input(entry.where,
                      "a corner-point grid takes its multipliers from its file; use MULTX, MULTY, "
                      "MULTZ or MULTFLT");
    const Selection selection = select_sides(mesh, entry, empty_sets);
    check_table_ranges(mesh, entry, selection);
    for (const std::vector<int>& sides : selection.sets) {
      collectively(mesh.comm(), [&] { assign_multipliers(mesh, entry, sides, fields.multiplier); });
    }
  }
  for (const Equilibrium& each : input.equilibria) equilibrate(mesh, input, each, fields);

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
