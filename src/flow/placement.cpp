#include "flow/placement.hpp"

#include "flow/sampling.hpp"
#include "flow/wells/wellbore.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// Evaluates the functions that depend on neither time nor pressure, to report bad values early.
template <class ArgumentsOf>
void evaluate_once(const std::vector<Specification>& entries,
                   const std::vector<Selection>& selections, const ArgumentsOf& arguments_of) {
  for (std::size_t e = 0; e < entries.size(); ++e) {
    const Function* function = entries[e].function.get();
    if (!function || depends_on(*function, Variable::time) ||
        depends_on(*function, Variable::pressure))
      continue;
    for (const std::vector<int>& set : selections[e].sets) {
      sample(
          entries[e], set.size(), [&](std::size_t k) { return arguments_of(set[k]); },
          [](std::size_t /*k*/, double /*value*/) {});
    }
  }
}

}  // namespace

Placement place_conditions(const Mesh& mesh, const InitialFields& fields, const Case& input,
                           EmptySets empty_sets) {
  const auto in_cells = [&](const std::vector<Specification>& entries) {
    std::vector<Selection> selections;
    for (const Specification& entry : entries) {
      selections.push_back(select_cells(mesh, where_simulated(input, entry), empty_sets));
      check_table_ranges(mesh, entry);
    }
    return selections;
  };
  const auto on_faces = [&](const std::vector<Specification>& entries) {
    std::vector<Selection> selections;
    for (const Specification& entry : entries) {
      selections.push_back(select_sides(mesh, where_simulated(input, entry), empty_sets));
      check_table_ranges(mesh, entry, selections.back());
    }
    return selections;
  };
  Placement placement;
  placement.dirichlet = in_cells(input.dirichlet);
  placement.sources = in_cells(input.sources);
  placement.cell_temperatures = in_cells(input.cell_temperatures);
  placement.face_pressures = on_faces(input.face_pressures);
  placement.face_temperatures = on_faces(input.face_temperatures);
  for (const Aquifer& aquifer : input.aquifers) {
    placement.aquifers.push_back(
        select_sides(mesh, where_simulated(input, aquifer.faces), empty_sets));
  }
  for (const Well& well : input.wells) check_surface_density(well);
  placement.completions = complete_wells(mesh, fields, input);
  return placement;
}

void check_start(const Mesh& mesh, const InitialFields& fields, const Case& input,
                 const Placement& placement) {
  collectively(mesh.comm(), [&] {
    const auto in_cell = [&](int i) { return arguments_of(mesh, fields, i); };
    evaluate_once(input.dirichlet, placement.dirichlet, in_cell);
    evaluate_once(input.sources, placement.sources, in_cell);
    evaluate_once(input.cell_temperatures, placement.cell_temperatures, in_cell);
    const auto on_face = [&](int side) { return arguments_at(mesh.face(side).centre); };
    evaluate_once(input.face_pressures, placement.face_pressures, on_face);
    evaluate_once(input.face_temperatures, placement.face_temperatures, on_face);
  });

  const Distribution& cells = mesh.halo->distribution();
  std::vector<std::vector<PerforatedCell>> contacts(input.wells.size());
  for (const Completion& at : placement.completions) {
    const double p =
        global_sum(mesh.comm(), cells.owns(at.row) ? fields.pressure[at.row - cells.first()] : 0);
    contacts[at.well].push_back(
        perforated_cell(at.index, input.regions[at.region].material.fluid, p));
  }
  for (std::size_t w = 0; w < contacts.size(); ++w) {
    const WellControls& controls = input.wells[w].controls;
    first_guess(input.wells[w], input.gravity, controls.first_control,
                targets_at(controls, std::max(input.schedule.start, 0.0)), contacts[w]);
  }
}

}  // namespace flow3d
