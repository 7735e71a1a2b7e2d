#pragma once

// Sparse systems large enough for several levels of multigrid.

#include <functional>

#include "mesh/box.hpp"
#include "solvers/linear_solver.hpp"
#include "support/dense.hpp"

namespace flow3d::test {

/// A network that every rank holds whole.
struct Circuit {
  int nodes = 0;
  std::vector<Entry> entries;

  void connect(int i, int j, double conductance);
  void ground(int i, double conductance) { entries.push_back({i, i, conductance}); }

  /// Distributed by `uneven`.
  Matrix matrix() const;
  Values times(const Values& x) const;
};

using Permeability = std::function<double(const Index3& cell, int axis)>;

/// Two-point fluxes on a cube, held at 0 beyond its face x = 0 unless it is closed.
Circuit cube(int side, const Permeability& k, bool closed = false);
Circuit uniform_cube(int side);

/// Each cell's permeability is random, over four decades.
Circuit rough_cube(int side, unsigned seed);

/// A plan without fallbacks.
inline SolverPlan only(const SolverSettings& settings = {}) {
  return {{Candidate{adapt(settings, config::has_gpu), "it is the only one"}}};
}

/// Solves for a random right-hand side, checks the residual on the host, and returns the
/// iterations.
int iterations_for(const Circuit& circuit, const Request& request = {}, double tolerance = 1e-8);

}  // namespace flow3d::test
