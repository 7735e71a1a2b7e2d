#pragma once

#include <optional>
#include <string>

namespace flow3d {

/// A user's wishes for BoomerAMG, in GEOS's words. The solver chooses whatever is left out.
struct AmgOptions {
  std::optional<std::string> coarsening;
  std::optional<std::string> interpolation;
  std::optional<int> interpolation_entries;  ///< The most in a row; 0 sets no limit.
  std::optional<double> threshold;           ///< Of a strong coupling, relative to a row's largest.

  std::optional<int> aggressive_levels;
  std::optional<int> aggressive_paths;
  std::optional<std::string> aggressive_interpolation;

  std::optional<std::string> smoother;
  std::optional<int> sweeps;
  std::optional<double> relaxation_weight;
  std::optional<std::string> coarse_solver;

  bool any() const {
    return coarsening || interpolation || interpolation_entries || threshold || aggressive_levels ||
           aggressive_paths || aggressive_interpolation || smoother || sweeps ||
           relaxation_weight || coarse_solver;
  }
};

}  // namespace flow3d
