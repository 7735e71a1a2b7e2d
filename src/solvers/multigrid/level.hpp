#pragma once

// One level of the hierarchy, and the steps of a cycle on it.
//
// The smoother is Jacobi's, x += w D^-1 (b - A x). From x = 0 its first sweep is a mere scaling, so
// a level holds its right-hand side in that form, as y = D^-1 b. Every step is collective.

#include <optional>

#include "solvers/multigrid/transfer.hpp"

namespace flow3d::multigrid {

/// What a cycle does with a level.
enum class Role {
  finest,   ///< Two sweeps on the way down and two on the way up. The others have one.
  v_cycle,  ///< One visit for each visit to the level above.
  w_cycle,  ///< Two visits.
  coarsest  ///< It lies on one rank, and is solved directly.
};

struct Level {
  Role role = Role::finest;
  LevelMatrix A;
  Aggregates aggregates;
  Aggregation aggregation;           ///< Only if the host makes the next level.
  std::optional<Transfer> transfer;  ///< In place of the aggregates and the sweeps.
  Array<float> diagonal;             ///< D
  Array<float> y;
  Array<float> x, work;
  Array<float> z;  ///< The approximation to A^-1 b that a cycle returns.
};

/// The spectrum of D^-1 A ends here.
inline constexpr float over_relaxation = 1.6F;

/// D = max(s, 0) + 2 sum max(t, 0) / over_relaxation: for an M-matrix, the l1 norm of the row with
/// its couplings scaled down. Then 2 D - A is positive definite for any symmetric A, as CG needs,
/// and a row without couplings is solved exactly.
void setup_smoother(const Level& level);

/// Whether the matrix has changed so much that some D is a few percent off.
bool has_drifted(const Level& level, Arena& arena);

/// The weights of two steps in a row.
struct Weights {
  float first, second;
};

/// Smooths from x = 0, and gives the coarse level the right-hand side P^T (b - A x). Only the
/// finest level has two sweeps, and so uses their weights.
void presmooth_and_restrict(const Level& fine, const Level& coarse, Weights sweeps);

/// Smooths from x + weight P z_coarse, and sets z = keep z + the result. The finest level is
/// visited once, and is left one sweep short, since CG has a use of its own for that pass.
void prolong_and_postsmooth(const Level& fine, const Level& coarse, Weights sweeps, float weight,
                            float keep);

/// That last sweep.
void finish_cycle(const Level& finest, Weights sweeps);

/// b -= weight A z, between the two visits of a W-cycle.
void update_right_side(const Level& level, float weight);

/// b = factor r
void set_right_side(const Level& level, double factor, const ConstVector& r);

/// b = r / unit, which single precision can hold whatever the size of r. Returns the unit, which
/// stays on the device. It is a power of 2, so that the scaling rounds nothing.
Vector set_scaled_right_side(const Level& level, const ConstVector& r, Arena& arena);

/// x = factor unit z. A level with the role `finest` makes its last sweep on the way.
void get_result(const Level& level, Weights sweeps, double factor, const ConstVector& unit,
                const Vector& x);

/// Makes the level's transfer from its aggregation and its D, and returns the next level's matrix.
LevelMatrix setup_transfer(Level& level, bool may_smooth, Arena& arena);

/// A vector of a level, followed by its ghosts if there are any.
Array<float> extend(const Space& space, const Array<float>& vector, const Ghosts& ghosts);

/// presmooth_and_restrict and prolong_and_postsmooth, for a level with a transfer.
void transfer_down(const Level& fine, const Level& coarse);
void transfer_up(const Level& fine, const Level& coarse, float weight, float keep);

}  // namespace flow3d::multigrid
