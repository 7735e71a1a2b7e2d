#include "support/grids.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace flow3d::test {

void Circuit::connect(int i, int j, double conductance) {
  entries.insert(
      entries.end(),
      {{i, i, conductance}, {j, j, conductance}, {i, j, -conductance}, {j, i, -conductance}});
}

Matrix Circuit::matrix() const {
  const Distribution rows = uneven(nodes);
  std::vector<Entry> own;
  std::copy_if(entries.begin(), entries.end(), std::back_inserter(own),
               [&](const Entry& entry) { return rows.owns(entry.row); });
  return make_matrix(space, rows, rows, own);
}

Values Circuit::times(const Values& x) const {
  Values y(nodes);
  for (const Entry& entry : entries) y[entry.row] += entry.value * x[entry.column];
  return y;
}

Circuit cube(int side, const Permeability& k, bool closed) {
  const Piece box{{}, {side, side, side}};
  Circuit circuit{side * side * side, {}};
  for (int i = 0; i < circuit.nodes; ++i) {
    const Index3 cell{i % side, i / side % side, i / side / side};
    circuit.ground(i, cell[0] == 0 && !closed ? 2 * k(cell, 0) : 0);
    for (int axis = 0; axis < 3; ++axis) {
      Index3 next = cell;
      if (++next[axis] == side) continue;
      circuit.connect(i, static_cast<int>(box.index_of(next)),
                      2 / (1 / k(cell, axis) + 1 / k(next, axis)));
    }
  }
  return circuit;
}

Circuit uniform_cube(int side) {
  return cube(side, [](const Index3& /*cell*/, int /*axis*/) { return 1.0; });
}

Circuit rough_cube(int side, unsigned seed) {
  const Values exponent = random_values(side * side * side, seed);
  const Piece box{{}, {side, side, side}};
  return cube(side, [&](const Index3& cell, int /*axis*/) {
    return 1e-13 * std::pow(100, exponent[box.index_of(cell)]);
  });
}

int iterations_for(const Circuit& circuit, const Request& request, double tolerance) {
  const Matrix A = circuit.matrix();
  const Values b = circuit.times(random_values(circuit.nodes, 7));
  const Vector x = distributed(Values(b.size(), NAN));
  LinearSolver solver(A, make_plan_for_jacobian(request));
  solver.setup();
  const SolveResult result = solver.solve(distributed(b), x, {tolerance});

  const Values Ax = circuit.times(gathered(A.rows, x));
  const auto squared_distance = [&](const Values& y) {
    return std::inner_product(b.begin(), b.end(), y.begin(), 0.0, std::plus<>(),
                              [](double u, double v) { return (u - v) * (u - v); });
  };
  EXPECT_TRUE(result.converged()) << to_string(result.reason);
  EXPECT_LE(std::sqrt(squared_distance(Ax) / squared_distance(Values(b.size()))), 1.01 * tolerance);
  EXPECT_TRUE(uses_own_multigrid(solver.settings()));
  return result.iterations;
}

}  // namespace flow3d::test
