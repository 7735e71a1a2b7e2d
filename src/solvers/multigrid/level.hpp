#pragma once

// One level of the hierarchy, and the steps of a cycle on it.
//
// The smoother is Jacobi's, x += w D^-1 (b - A x). From x = 0 its first sweep is a mere scaling, so
// a level holds its right-hand side in that form, as y = D^-1 b. Every step is collective.

#include "solvers/multigrid/aggregates.hpp"

namespace flow3d::multigrid {

enum class Role {
  finest,  ///< Smoothed twice on the way down and twice on the way up, and the others once.
  visited_once,
  visited_twice,  ///< For each visit to the level above.
  replicated,     ///< The next level is a copy of it, whole on every rank.
  inverted
};

struct Level {
  Role role = Role::finest;
  Network A;
  Aggregates aggregates;
  Array<float> diagonal;  ///< D
  Array<float> y;
  Array<float> x, work;
  Array<float> z;  ///< The approximation to A^-1 b that a cycle returns.
};

/// The spectrum of D^-1 A ends here.
inline constexpr float over_relaxation = 1.6F;

/// D = s + 2 sum |t| / over_relaxation: the l1 norm of the row, with its couplings scaled down.
/// Then 2 D - A is positive definite, as CG needs, and a row without couplings is solved exactly.
void find_diagonal(const Level& level);

/// Whether the network has changed so much that some D is a few percent off.
bool has_drifted(const Level& level, Arena& arena);

/// The weights of two steps in a row.
struct Weights {
  float first, second;
};

/// Smooths from x = 0, and gives the coarse level the right-hand side P^T (b - A x).
void smooth_and_restrict(const Level& fine, const Level& coarse, Weights sweeps);

/// Smooths from x + weight P z_coarse, and sets z = keep z + the result.
void correct_and_smooth(const Level& fine, const Level& coarse, Weights sweeps, float weight,
                        float keep);

/// b -= weight A z, for a second visit.
void deduct_product(const Level& level, float weight);

/// b = factor r
void set_right_side(const Level& level, double factor, const ConstVector& r);

/// x = factor z
void get_result(const Level& level, double factor, const Vector& x);

}  // namespace flow3d::multigrid
