#pragma once

#include "solvers/iteration.hpp"
#include "solvers/multigrid/multigrid.hpp"
#include "solvers/preconditioners/preconditioner.hpp"

namespace flow3d::multigrid {

/// z = M^-1 r, by one cycle. Collective.
void apply(Multigrid& M, const ConstVector& r, const Vector& z);

/// That, for the plain Krylov methods.
struct OneCycle final : Preconditioner {
  explicit OneCycle(Multigrid& multigrid) : M(multigrid) {}

  void setup() override {}
  void apply(const ConstVector& r, const Vector& z) override { multigrid::apply(M, r, z); }

  Multigrid& M;
};

/// Collective.
std::vector<LevelSize> measure(const Multigrid& M);

}  // namespace flow3d::multigrid
