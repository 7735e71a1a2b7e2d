#include "support/scenario.hpp"

#include <gtest/gtest.h>

#include <random>

#include "mesh/whole_mesh.hpp"
#include "runtime/collective.hpp"

namespace flow3d::test {

Case box_case(const Index3& cells, const Vec3& size) {
  Case input;
  for (int axis = 0; axis < 3; ++axis)
    input.mesh.axes[axis] = {{0, size[axis]}, {cells[axis]}, {0}};
  input.mesh.name = "box";
  input.mesh.block_names = {"cells"};
  input.mesh.block_at = {0};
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
  Function function{Table{{coordinates}, values}, {}};
  function.inputs.emplace_back(static_cast<Variable>(axis));
  return std::make_shared<const Function>(std::move(function));
}

Well vertical_well(const Case& input, double x, double y, const WellControls& controls) {
  const Axis& z = input.mesh.axes[2];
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

Case as_shuffled_list(Case input) {
  const Mesh box = make_box_mesh(MPI_COMM_SELF, input.mesh, {1, 1, 1});
  WholeMesh grid;
  grid.nodes = box.nodes;
  grid.types = box.types;
  grid.cell_nodes.width = 8;
  grid.id = box.id;
  grid.block = box.block;
  std::shuffle(grid.id.begin(), grid.id.end(), std::mt19937(1));
  for (const GlobalIndex id : grid.id)
    grid.cell_nodes.values.insert(grid.cell_nodes.values.end(), box.cell_nodes[id],
                                  box.cell_nodes[id + 1]);
  input.mesh.file = std::make_shared<WholeMesh>(grid);
  return input;
}

Vec3 turned(const Vec3& x, double angle) {
  const double c = std::cos(angle);
  const double s = std::sin(angle);
  return {c * x[0] - s * x[1], s * x[0] + c * x[1], x[2]};
}

Case turned(const Case& upright, double angle) {
  Case input = as_shuffled_list(upright);
  const auto turn = [&](Vec3& x) { x = turned(x, angle); };
  const auto turn_sets = [&](Specification& entry) {
    for (NamedShape& set : entry.sets) {
      Box* box = std::get_if<Box>(&set.shape);
      if (box == nullptr) continue;
      const Vec3 centre = 0.5 * (box->min + box->max);
      const Vec3 shift = turned(centre, angle) - centre;
      *box = {box->min + shift, box->max + shift, angle};
    }
  };
  std::for_each(input.mesh.file->nodes.begin(), input.mesh.file->nodes.end(), turn);
  for (auto* entries : {&input.dirichlet, &input.sources, &input.face_pressures})
    std::for_each(entries->begin(), entries->end(), turn_sets);
  for (InitialValue& initial : input.initial_values) turn_sets(initial.specification);
  for (Well& well : input.wells) {
    std::for_each(well.nodes.begin(), well.nodes.end(), turn);
    for (Perforation& perforation : well.perforations) turn(perforation.point);
  }
  return input;
}

Mesh mesh_of(const Case& input) {
  if (input.mesh.file) return distribute_mesh(MPI_COMM_WORLD, *input.mesh.file, Partitioner::metis);
  const Index3 split = choose_split(cell_counts(input.mesh), size_of(MPI_COMM_WORLD), {});
  return make_box_mesh(MPI_COMM_WORLD, input.mesh, split);
}

Values by_id(const Mesh& mesh, const Values& field) {
  GlobalIndex size = 0;  // Inactive cells leave gaps among the ids.
  for (const GlobalIndex id : mesh.id) size = std::max(size, id + 1);
  Values whole(global_max(mesh.comm(), size));
  for (int i = 0; i < mesh.owned(); ++i) whole[mesh.id[i]] = field[i];
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(whole.size()), MPI_DOUBLE, MPI_SUM,
                mesh.comm());
  return whole;
}

Request default_solver() {
  Request request;
  request.backend = Backend::kokkos;
  request.method = Method::gmres;
  request.preconditioner = Preconditioning::ilu;
  return request;
}

namespace {

Mesh mesh_with_wells(Case& input) {
  Mesh mesh = mesh_of(input);
  cut_intervals(mesh, input);
  return mesh;
}

}  // namespace

Scenario::Scenario(Case given, const Request& request)
    : input(std::move(given)),
      mesh(mesh_with_wells(input)),
      fields(make_initial_fields(mesh, input, EmptySets::refuse)),
      reservoir(space, mesh, fields, input,
                place_conditions(mesh, fields, input, EmptySets::refuse),
                make_plan_for_jacobian(request)) {}

Values Scenario::run(int steps, double dt) {
  for (int step = 0; step < steps; ++step, time += dt) {
    const NewtonResult result = reservoir.attempt({time, time + dt});
    EXPECT_TRUE(result.converged()) << result.failure << " at a norm of " << result.norm;
    reservoir.accept();
  }
  return by_id(mesh, to_host(reservoir.pressure()));
}

std::vector<Moment> Scenario::follow_schedule() {
  std::vector<Moment> moments;
  Stepper stepper(reservoir, input, mesh.comm());
  for (EventClock clock(input.schedule); clock.running(); clock.end_cycle()) {
    clock.end_sooner(
        stepper.begin_cycle(clock.begin_cycle(stepper.proposal(), reservoir.state().time)));
    while (const Event* event = clock.next_event([](const Event& /*event*/) { return true; })) {
      while (event->target.kind == Target::Kind::solver && stepper.has_steps_left()) {
        stepper.solve_step();
        const StepRecord step = stepper.accept_step();
        moments.push_back({step, clock.state().cycle, reservoir.state(),
                           by_id(mesh, to_host(reservoir.pressure()))});
      }
    }
  }
  return moments;
}

}  // namespace flow3d::test
