#include "flow/model.hpp"

#include "core/host_loops.hpp"

namespace flow3d {

Model make_model(const Mesh& mesh, const InitialFields& fields, const Case& input) {
  std::vector<Material> materials;
  for (const Region& region : input.regions) materials.push_back({region.fluid, region.pores});

  auto pore_volume = large_vector<double>(mesh.owned());
  for_each_on_host(mesh.owned(),
                   [&](std::size_t i) { pore_volume[i] = mesh.volume[i] * fields.porosity[i]; });

  auto material = large_vector<std::uint8_t>(mesh.centre.size());
  auto gravity_potential = large_vector<double>(mesh.centre.size());
  for_each_on_host(mesh.centre.size(), [&](std::size_t i) {
    material[i] = static_cast<std::uint8_t>(input.region_of_block[mesh.block[i]]);
    gravity_potential[i] = dot(input.gravity, mesh.centre[i]);
  });

  const double min_width = input.relative_area_tolerance * length(mesh.upper - mesh.lower);
  return {connect_cells(mesh, fields, min_width * min_width),
          to_device("model::materials", materials),
          materials.size() == 1 ? std::optional(materials[0]) : std::nullopt,
          to_device("model::pore_volume", pore_volume),
          to_device("model::material", material),
          to_device("model::gravity_potential", gravity_potential)};
}

Vector with_ghosts(const std::string& label, const std::vector<double>& owned, const Halo& halo) {
  Vector field(label, halo.owned_and_ghosts());
  device::copy_in(owned.data(), field.data(), owned.size() * sizeof(double));
  halo.exchange(field);
  return field;
}

}  // namespace flow3d
