#include <cmath>

#include "solvers/multigrid/coarse_solve.hpp"
#include "solvers/multigrid/multigrid.hpp"

namespace flow3d::multigrid {
namespace {

// Constant interpolation corrects too little, so a W-cycle's two visits B are weighted to leave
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

void Multigrid::apply(const ConstVector& r, const Vector& z) {
  assert(status_ == SetupStatus::ready);
  const Vector unit = set_scaled_right_side(levels_.front(), r, arena_);
  begin_cycle();
  get_result(levels_.front(), sweeps(), scale_, unit, z);
}

void Multigrid::begin_cycle() {
  if (levels_.front().role != Role::finest) {
    cycle(0);
    return;
  }
  const device::Region region("multigrid::level", 0);
  if (!visit_to_finest_.run(A_.space)) visit(0, 0);
}

Weights Multigrid::sweeps() const { return unsymmetric_ ? plain : chebyshev; }

float Multigrid::cycle(std::size_t depth) {
  const device::Region region("multigrid::level", static_cast<int>(depth));
  const Level& level = levels_[depth];
  switch (level.role) {
    case Role::coarsest: apply_inverse(inverse_, level); return 1;
    case Role::w_cycle: {
      // w1 B b + w2 B (b - w1 A B b) = w2 ((w1 / w2) B b + B (b - w1 A B b))
      const auto [first, second] = unsymmetric_ ? plain : over_correcting;
      visit(depth, 0);
      update_right_side(level, first);
      visit(depth, first / second);
      return second;
    }
    case Role::finest:
      visit(depth, 0);
      finish_cycle(level, sweeps());
      return 1;
    default: visit(depth, 0); return 1;
  }
}

// A halo exchange cannot be recorded.
void Multigrid::record_visit() {
  if (A_.rows.ranks() > 1 || levels_.front().role != Role::finest) return;
  visit_to_finest_.record(A_.space, [&](const Space& space) {
    for (Level& level : levels_) level.A.space = space;
    visit(0, 0);
    for (Level& level : levels_) level.A.space = A_.space;
  });
}

void Multigrid::visit(std::size_t depth, float keep) {
  const Level& fine = levels_[depth];
  const Level& coarse = levels_[depth + 1];
  if (fine.transfer) {
    transfer_down(fine, coarse);
    return transfer_up(fine, coarse, cycle(depth + 1), keep);
  }
  presmooth_and_restrict(fine, coarse, sweeps());
  const float weight = cycle(depth + 1);
  prolong_and_postsmooth(fine, coarse, sweeps(), weight, keep);
}

}  // namespace flow3d::multigrid
