#pragma once

#include <gtest/gtest.h>

#include "solvers/multigrid/multigrid.hpp"
#include "support/grids.hpp"

namespace flow3d::test {

/// A cube of rough rock, and its multigrid.
class Multigrid : public testing::Test {
 protected:
  Multigrid() { M_.setup(); }

  Vector random(unsigned seed) const { return distributed(random_values(circuit_.nodes, seed)); }

  static Vector applied(multigrid::Multigrid& M, const ConstVector& r) {
    Vector z("z", r.size());
    M.apply(r, z);
    return z;
  }

  static double relative_distance(const ConstVector& a, const Vector& b) {
    axpby(space, 1, a, -1, b);
    return norm(space, MPI_COMM_WORLD, b) / norm(space, MPI_COMM_WORLD, a);
  }

  Circuit circuit_ = rough_cube(30, 3);
  Matrix A_ = circuit_.matrix();
  multigrid::Multigrid M_{A_};
};

}  // namespace flow3d::test
