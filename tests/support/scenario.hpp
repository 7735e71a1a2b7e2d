#pragma once

// Cases that are run within the test, without any output.

#include "mesh/box.hpp"
#include "mesh/whole_mesh.hpp"
#include "simulation/stepper.hpp"
#include "support/dense.hpp"

namespace flow3d::test {

/// A box of equal cells: incompressible water at p = 0, phi = 0.2, k = 1e-13 m^2, no gravity.
Case box_case(const Index3& cells, const Vec3& size);

Specification value_in(const Shape& shape, double scale);

/// The cells between two planes across an axis.
Box slab(int axis, double from, double to);

/// A function of one coordinate.
std::shared_ptr<const Function> profile(int axis, const Values& coordinates, const Values& values);

/// With an element and a perforation in each layer of a box, and a radius of 0.1 m.
Well vertical_well(const Case& input, double x, double y, const WellControls& controls);

/// The same case, with its box as a list of cells in no order.
Case as_shuffled_list(Case input);

/// Turned anticlockwise about the z axis; a case's mesh, boxes and wells, but not its functions.
Vec3 turned(const Vec3& x, double angle);
Case turned(const Case& upright, double angle);

Mesh mesh_of(const Case& input);

/// A field of the owned cells, whole on every rank, by the cells' ids.
Values by_id(const Mesh& mesh, const Values& field);

Request default_solver();

/// The end of a step.
struct Moment {
  StepRecord step;
  int cycle;
  ReservoirState state;
  Values pressure;  ///< By id.
};

struct Scenario {
  explicit Scenario(Case given, const Request& request = default_solver());

  /// Takes equal steps, each of which must converge, and returns the pressure by id.
  Values run(int steps, double dt);

  /// Takes the steps that the events ask for.
  std::vector<Moment> follow_schedule();

  Case input;
  Mesh mesh;
  InitialFields fields;
  Reservoir reservoir;
  double time = 0;
};

}  // namespace flow3d::test
