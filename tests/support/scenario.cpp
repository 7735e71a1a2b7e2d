#include "support/scenario.hpp"

#include <gtest/gtest.h>

#include "mesh/unstructured.hpp"
#include "runtime/collective.hpp"

namespace flow3d::test {

Case box_case(const Index3& cells, const Vec3& size) {
  Case input;
  for (int axis = 0; axis < 3; ++axis)
    input.grid.axes[axis] = {{0, size[axis]}, {cells[axis]}, {0}};
  input.grid.name = "box";
  input.grid.block_names = {"cells"};
  input.grid.block_at = {0};
  input.region_of_block = {0};
  input.regions = {{{}, "all", "water", "pores", "perm", {}, 0.2, {1e-13, 1e-13, 1e-13}}};
  input.gravity = {0, 0, 0};
  input.newton.tolerance = 1e-11;
  input.newton.max_iterations = 10;
  input.newton.forcing.tolerance = 1e-10;
  return input;
}

Specification value_in(const Shape& shape, double scale) {
  Specification entry;
  entry.name = "value";
  entry.sets = {{"set", shape}};
  entry.blocks.assign(8, true);
  entry.scale = scale;
  return entry;
}

Box slab(int axis, double from, double to) {
  Box box{{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};
  box.min[axis] = from - 1e-9;
  box.max[axis] = to + 1e-9;
  return box;
}

std::shared_ptr<const Function> profile(int axis, const Values& coordinates, const Values& values) {
  return std::make_shared<const Function>(
      Function{Table{{coordinates}, values}, {static_cast<Variable>(axis)}});
}

Well vertical_well(const Case& input, double x, double y, const WellControls& controls) {
  const Axis& z = input.grid.axes[2];
  const double height = z.ends.back() / z.cells[0];
  Well well{
      {}, "well",  "bore", "water", input.regions[0].material.fluid, 0.1, {{x, y, z.ends.back()}},
      {}, controls};
  for (int e = 0; e < z.cells[0]; ++e) {
    well.nodes.push_back({x, y, z.ends.back() - (e + 1) * height});
    well.perforations.push_back({{}, "perforation", well.centre(e), e});
  }
  return well;
}

Mesh mesh_of(const Case& input) {
  if (input.grid.file)
    return make_unstructured_mesh(MPI_COMM_WORLD, *input.grid.file, Partitioner::metis);
  const Index3 split = choose_split(cell_counts(input.grid), size_of(MPI_COMM_WORLD), {});
  return make_cartesian_mesh(MPI_COMM_WORLD, input.grid, split);
}

Values by_id(const Mesh& mesh, const Values& field) {
  Values whole(mesh.total());
  for (int i = 0; i < mesh.owned(); ++i) whole[mesh.id[i]] = field[i];
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(whole.size()), MPI_DOUBLE, MPI_SUM,
                mesh.comm());
  return whole;
}

SolverSettings default_solver() {
  SolverSettings settings;
  settings.method = Method::gmres;
  settings.preconditioner = Preconditioning::ilu;
  return settings;
}

Scenario::Scenario(const Case& input, const SolverSettings& settings)
    : mesh(mesh_of(input)),
      fields(make_initial_fields(mesh, input, EmptySets::refuse)),
      reservoir(mesh, fields, input, lay_out(mesh, fields, input, EmptySets::refuse), settings) {}

Values Scenario::run(int steps, double dt) {
  for (int step = 0; step < steps; ++step, time += dt) {
    const NewtonResult result = reservoir.attempt(time, dt);
    EXPECT_TRUE(result.converged()) << result.failure << " at a norm of " << result.norm;
    reservoir.accept();
  }
  return by_id(mesh, to_host(reservoir.pressure()));
}

}  // namespace flow3d::test
