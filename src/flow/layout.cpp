#include "flow/layout.hpp"

#include "runtime/collective.hpp"

namespace flow3d {

Layout lay_out(const Mesh& mesh, const InitialFields& fields, const Case& input,
               EmptySets empty_sets) {
  Layout layout;
  for (const Specification& pin : input.pins) {
    layout.pins.push_back(select_cells(mesh, where_simulated(input, pin), empty_sets));
  }
  for (const Specification& source : input.sources) {
    const Specification simulated = where_simulated(input, source);
    layout.sources.push_back(select_cells(mesh, simulated, empty_sets));
    GlobalIndex shares = layout.sources.back().total;
    if (simulated.blocks != source.blocks) {
      GlobalIndex own = 0;
      for (const NamedShape& set : source.sets) {
        own += static_cast<GlobalIndex>(cells_inside(mesh, set.shape, source.blocks).size());
      }
      shares = global_sum(mesh.comm(), own);
    }
    layout.source_shares.push_back(shares);
  }
  for (const Specification& entry : input.face_pressures) {
    layout.face_pressures.push_back(select_sides(mesh, where_simulated(input, entry), empty_sets));
  }
  for (const Aquifer& aquifer : input.aquifers) {
    layout.aquifers.push_back(
        select_sides(mesh, where_simulated(input, aquifer.faces), empty_sets));
  }
  layout.completions = complete_wells(mesh, fields, input);
  return layout;
}

}  // namespace flow3d
