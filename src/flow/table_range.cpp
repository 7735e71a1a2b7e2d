#include "flow/table_range.hpp"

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

/// Of the coordinates that the function is evaluated at. It stops looking once they reach the
/// knots.
Extremes coordinate_range(const Mesh& mesh, const Selection& sides, int axis, Extremes knots) {
  Extremes range{HUGE_VAL, -HUGE_VAL};
  const auto add = [&](const Vec3& point) {
    range = {std::min(range.min, point[axis]), std::max(range.max, point[axis])};
  };
  for (int i = 0; i < mesh.owned() && (range.min > knots.max || range.max < knots.min); ++i)
    add(mesh.centre[i]);
  for (const std::vector<int>& set : sides.sets) {
    for (const int side : set) add(mesh.face(side).centre);
  }
  return {global_min(mesh.comm(), range.min), global_max(mesh.comm(), range.max)};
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
    const Extremes cells = coordinate_range(mesh, sides, axis, knots);
    if ((cells.min <= knots.max && knots.min <= cells.max) || !varies_along(*table, a)) continue;
    throw bad_input(
        entry.where,
        fmt::format("no cell lies within the table of '{}': its {} runs from {:g} to {:g}, "
                    "the mesh's from {:g} to {:g}, and the centres' from {:g} to {:g}. Give "
                    "its coordinates in m, with z pointing up",
                    entry.name, "xyz"[axis], knots.min, knots.max, mesh.lower[axis],
                    mesh.upper[axis], cells.min, cells.max));
  }
}

}  // namespace

void check_table_ranges(const Mesh& mesh, const Specification& entry, const Selection& sides) {
  if (entry.function) check(mesh, entry, sides, *entry.function);
}

}  // namespace flow3d
