#include "solvers/initial_guess.hpp"

#include <algorithm>
#include <cmath>

namespace flow3d {
namespace {

/// A solution is dropped if its part A-orthogonal to the newer ones has less than this fraction of
/// its energy x . A x.
constexpr double least_pivot = 1e-11;

/// Solves G c = f by elimination, given the columns of G. An unknown with a tiny pivot is set to 0.
std::vector<double> solve_small(std::vector<std::vector<double>> G, std::vector<double> f) {
  const std::size_t n = f.size();
  std::vector<double> least(n);
  for (std::size_t p = 0; p < n; ++p) least[p] = least_pivot * std::abs(G[p][p]);
  for (std::size_t p = 0; p < n; ++p) {
    for (std::size_t i = p + 1; i < n && G[p][p] > least[p]; ++i) {
      const double factor = G[p][i] / G[p][p];
      for (std::size_t j = p; j < n; ++j) G[j][i] -= factor * G[j][p];
      f[i] -= factor * f[p];
    }
  }
  for (std::size_t p = n; p-- > 0;) {
    f[p] = G[p][p] > least[p] ? f[p] / G[p][p] : 0;
    for (std::size_t i = 0; i < p; ++i) f[i] -= G[p][i] * f[p];
  }
  return f;
}

}  // namespace

void InitialGuess::remember(const ConstVector& x) {
  if (solutions_.size() < most_dots) solutions_.emplace_back("initial_guess::solution", x.size());
  std::rotate(solutions_.rbegin(), solutions_.rbegin() + 1, solutions_.rend());
  copy(A_.space, x, solutions_.front());
}

bool InitialGuess::find(const ConstVector& b, const Vector& x) {
  if (solutions_.empty()) return false;
  std::vector<std::vector<double>> energy;
  for (const Vector& solution : solutions_) {
    multiply(A_, solution, x);
    energy.push_back(dots(A_.space, A_.comm(), x, solutions_, arena_));
  }
  const std::vector<double> c =
      solve_small(energy, dots(A_.space, A_.comm(), b, solutions_, arena_));
  for (std::size_t k = 0; k < c.size(); ++k)
    axpby(A_.space, c[k], solutions_[k], k == 0 ? 0 : 1, x);
  return std::all_of(c.begin(), c.end(), [](double weight) { return std::isfinite(weight); });
}

}  // namespace flow3d
