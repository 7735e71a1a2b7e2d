#include "flow/model.hpp"

namespace flow3d {

Model make_model(const Mesh& mesh, const InitialFields& fields, const Case& input) {
  std::vector<Material> materials;
  for (const Region& region : input.regions) materials.push_back({region.fluid, region.pores});

  std::vector<double> pore_volume(mesh.owned());
  for (int i = 0; i < mesh.owned(); ++i) pore_volume[i] = mesh.volume[i] * fields.porosity[i];

  std::vector<std::uint8_t> material(mesh.centre.size());
  std::vector<double> gravity_potential(mesh.centre.size());
  for (std::size_t i = 0; i < mesh.centre.size(); ++i) {
    material[i] = static_cast<std::uint8_t>(input.region_of_block[mesh.block[i]]);
    gravity_potential[i] = dot(input.gravity, mesh.centre[i]);
  }

  const double min_width = input.relative_area_tolerance * length(mesh.upper - mesh.lower);
  return {connect_cells(mesh, fields, min_width * min_width),
          to_device("model::materials", materials), to_device("model::pore_volume", pore_volume),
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
