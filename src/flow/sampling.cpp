#include "flow/sampling.hpp"

#include <fmt/format.h>

#include "runtime/collective.hpp"

namespace flow3d {
namespace {

bool varies_along(const Table& table, std::size_t axis) {
  std::size_t stride = 1;
  for (std::size_t a = 0; a < axis; ++a) stride *= table.axes[a].size();
  for (std::size_t k = 0; k < table.values.size(); ++k) {
    if (k / stride % table.axes[axis].size() > 0 && table.values[k] != table.values[k - stride])
      return true;
  }
  return false;
}

/// Whether any cell centre, or the centre of any given side, lies within the knots' range.
bool is_met(const Mesh& mesh, const Selection& sides, int axis, Extremes knots) {
  const double margin = 1e-9 * (knots.max - knots.min);
  const auto is_within = [&](const Vec3& x) {
    return knots.min - margin <= x[axis] && x[axis] <= knots.max + margin;
  };
  bool met = std::any_of(mesh.centre.begin(), mesh.centre.end(), is_within);
  for (const std::vector<int>& set : sides.sets) {
    for (const int side : set) met = met || is_within(mesh.face(side).centre);
  }
  return global_max(mesh.comm(), met ? 1 : 0) == 1;
}

void check(const Mesh& mesh, const Specification& entry, const Selection& sides,
           const Function& function) {
  const Table* table = std::get_if<Table>(&function.rule);
  for (std::size_t a = 0; a < function.inputs.size(); ++a) {
    const Variable* variable = std::get_if<Variable>(&function.inputs[a]);
    if (variable == nullptr) check(mesh, entry, sides, *std::get<1>(function.inputs[a]));
    if (table == nullptr || variable == nullptr || *variable > Variable::z) continue;
    const int axis = static_cast<int>(*variable);
    const Extremes knots{table->axes[a].front(), table->axes[a].back()};
    if (table->axes[a].size() == 1 || is_met(mesh, sides, axis, knots) || !varies_along(*table, a))
      continue;
    throw bad_input(
        entry.where,
        fmt::format("no cell lies within the table of '{}': its {} runs from {:g} to {:g}, "
                    "and the mesh's from {:g} to {:g}. Give its coordinates in m, with z "
                    "pointing up, and let them reach a cell's centre",
                    entry.name, "xyz"[axis], knots.min, knots.max, mesh.lower[axis],
                    mesh.upper[axis]));
  }
}

}  // namespace

void check_table_ranges(const Mesh& mesh, const Specification& entry, const Selection& sides) {
  if (entry.function) check(mesh, entry, sides, *entry.function);
}

}  // namespace flow3d
