#include <cmath>

#include "solvers/multigrid/dense.hpp"
#include "solvers/multigrid/multigrid.hpp"
#include "solvers/multigrid/replica.hpp"

namespace flow3d::multigrid {
namespace {

// Constant interpolation corrects too little, so two visits B are weighted to leave
// (I - w1 B A) (I - w2 B A) of the error. For eigenvalues of B A up to 1.2, that share lies in
// (-0.07, 1). So the result is positive definite, and the level above has eigenvalues up to 1.07.
constexpr Weights over_correcting{1.3F, 2.2F};

// The finest level's two sweeps are Chebyshev's polynomial for the upper 85% of the spectrum. Most
// of an iteration goes in the coarse levels, so the second sweep more than pays for itself.
constexpr float middle = over_relaxation * (1 + 0.15F) / 2;
constexpr float to_root = over_relaxation * (1 - 0.15F) / 2 * static_cast<float>(M_SQRT1_2);
constexpr Weights chebyshev{1 / (middle + to_root), 1 / (middle - to_root)};

/// Both of those count on a real spectrum.
constexpr Weights plain{1, 1};

}  // namespace

float Multigrid::solve(std::size_t depth) {
  const Level& level = levels_[depth];
  switch (level.role) {
    case Role::inverted: apply_inverse(inverse_, level); return 1;
    case Role::replicated:
      gather_right_side(level, levels_[depth + 1], gathered_);
      return solve(depth + 1);
    case Role::visited_twice: {
      const auto [first, second] = unsymmetric_ ? plain : over_correcting;
      visit(depth, 0);
      deduct_product(level, first);
      visit(depth, first / second);
      return second;
    }
    default: visit(depth, 0); return 1;
  }
}

void Multigrid::visit(std::size_t depth, float keep) {
  const Level& fine = levels_[depth];
  const Level& coarse = levels_[depth + 1];
  const Weights sweeps = unsymmetric_ ? plain : chebyshev;
  smooth_and_restrict(fine, coarse, sweeps);
  const float weight = solve(depth + 1);
  correct_and_smooth(fine, coarse, sweeps, weight, keep);
}

}  // namespace flow3d::multigrid
