#include "flow/model.hpp"

#include "core/host_loops.hpp"

namespace flow3d {
namespace {

RockGeometry rock_geometry(const Mesh& mesh, const InitialFields& fields, const Case& input,
                           const Pattern& pattern, const DeviceConnections& connections,
                           bool varies) {
  const Space& space = pattern.matrix.space;
  const Halo& halo = *pattern.matrix.halo;
  const double min_width = input.relative_area_tolerance * length(mesh.upper - mesh.lower);
  return {to_device("rock::nodes", mesh.nodes),
          to_device("rock::centre", mesh.centre),
          to_device("rock::types", mesh.types),
          to_device("rock::cell_nodes", mesh.cell_nodes.values),
          mesh.cell_nodes.width,
          connections,
          to_device("rock::ghost_columns", pattern.ghost_columns),
          to_device("rock::multiplier", fields.multiplier.values),
          min_width * min_width,
          mesh.is_corner_point(),
          with_ghosts(space, "rock::kx", fields.permeability[0], halo),
          with_ghosts(space, "rock::ky", fields.permeability[1], halo),
          with_ghosts(space, "rock::kz", fields.permeability[2], halo),
          varies ? with_ghosts(space, "rock::porosity", fields.porosity, halo) : Vector()};
}

void describe_columns(const Mesh& mesh, const Case& input, Model& model) {
  const int idle = first_simulated_region(input);
  auto material = large_vector<std::uint8_t>(model.halo().owned_and_ghosts());
  auto gravity_potential = large_vector<double>(material.size());
  std::fill(material.begin() + model.cells(), material.end(), idle);
  for_each_on_host(mesh.centre.size(), [&](std::size_t i) {
    const int column = model.pattern.column_of(static_cast<int>(i));
    const int region = input.region_of_block[mesh.block[i]];
    material[column] = static_cast<std::uint8_t>(input.regions[region].simulated ? region : idle);
    gravity_potential[column] = dot(input.gravity, mesh.centre[i]);
  });
  model.material = to_device("model::material", material);
  model.gravity_potential = to_device("model::gravity_potential", gravity_potential);
}

}  // namespace

Model make_model(const Space& space, const Mesh& mesh, const InitialFields& fields,
                 const Case& input, const std::vector<Completion>& completions) {
  Model model;
  const DeviceConnections connections{
      mesh.most_faces(), to_device("connections::across", mesh.connections.across.values),
      to_device("connections::offsets", mesh.connections.offsets),
      to_device("connections::listed", mesh.connections.listed)};
  model.pattern = make_pattern(space, mesh, connections, completions);
  describe_columns(mesh, input, model);
  auto pore_volume = large_vector<double>(mesh.owned());
  for_each_on_host(mesh.owned(),
                   [&](std::size_t i) { pore_volume[i] = mesh.volume[i] * fields.porosity[i]; });
  model.pore_volume = to_device("model::pore_volume", pore_volume);

  std::vector<Material> materials;
  int simulated = 0;
  bool varies = false;
  for (const Region& region : input.regions) {
    materials.push_back(region.material);
    if (!region.simulated) continue;
    ++simulated;
    varies = varies || region.material.permeability.kind != PermeabilityLaw::Kind::constant;
  }
  model.materials = to_device("model::materials", materials);
  const Material& first = materials[first_simulated_region(input)];
  if (simulated == 1 && !varies && first.fluid.is_linear() && !input.heat)
    model.only_material = first;
  if (input.heat) model.thermal = Array<ThermalFactors>("model::thermal", model.material.size());

  const RockGeometry rock = rock_geometry(mesh, fields, input, model.pattern, connections, varies);
  if (varies) {
    model.rock = rock;
    model.slopes = Array<Slopes>("model::slopes", model.pattern.matrix.values.size());
  } else {
    connect_cells(model, rock, {});
    space.fence();  // Before the geometry is released.
  }
  return model;
}

Vector with_ghosts(const Space& space, const std::string& label, const std::vector<double>& owned,
                   const Halo& halo, double in_wells) {
  Vector field(label, halo.owned_and_ghosts());
  copy_in(owned, field);
  fill(space, field.slice(owned.size(), halo.owned() - owned.size()), in_wells);
  halo.exchange(space, field);
  return field;
}

}  // namespace flow3d
