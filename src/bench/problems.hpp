#pragma once

#include "bench/rock.hpp"
#include "flow/model.hpp"

namespace flow3d::bench {

enum class Family { poisson, spe10, channels };

/// Such as poisson-256, spe10, spe10-2-rcm or channels-200.
struct ProblemName {
  std::string text;
  Family family;
  int size;         ///< The cells along a side; for SPE10, the refinement.
  bool renumbered;  ///< By reverse Cuthill-McKee.
};

ProblemName parse_problem(const std::string& text);

struct Problem {
  ProblemName name;
  Piece piece;  ///< This rank's.
  Model model;  ///< Water in that rock, for timing the assembly.
  Matrix A;
  Vector b;
};

/// Collective.
Problem make_problem(const ProblemName& name, const std::filesystem::path& spe10_folder);

/// The same system in reverse Cuthill-McKee order, which has no constant offsets. For one rank.
void renumber(Matrix& A, Vector& b);

}  // namespace flow3d::bench
