#pragma once

#include "bench/rock.hpp"
#include "flow/model.hpp"
#include "mesh/whole_mesh.hpp"
#include "solvers/selection.hpp"

namespace flow3d::bench {

/// Everything is timed on Kokkos' default instance.
inline const Space space;

enum class Family { poisson, spe10, channels, tets, file };

/// Such as poisson-256, spe10, spe10-2-rcm, channels-200, tets-96 or the path of a matrix.
struct ProblemName {
  std::string text;
  Family family;
  int size;         ///< The cells along a side; for SPE10, the refinement.
  bool renumbered;  ///< By reverse Cuthill-McKee.
};

ProblemName parse_problem(const std::string& text);

struct Problem {
  ProblemName name;
  Piece piece;  ///< This rank's part of a box.
  Model model;  ///< Water in that rock, for timing the assembly.
  Matrix A;
  Vector b;
  MatrixProperties
      properties{};  ///< Of A, which is symmetric and definite unless it is from a file.
};

/// Collective.
Problem make_problem(const ProblemName& name, const std::filesystem::path& spe10_folder);

/// The same for a user's matrix, with NAME_b.mtx if that lies beside NAME_A.mtx or NAME.mtx.
Problem read_problem(const ProblemName& name);

/// The rock's box, with its inner nodes moved at random, each cell cut into six tetrahedra, and
/// those shuffled. A tetrahedron's id is six times that of its cell, plus 0 to 5.
WholeMesh cut_into_tetrahedra(const Rock& rock, const std::string& name);

/// The same system in reverse Cuthill-McKee order, which has no constant offsets. For one rank.
void renumber(Matrix& A, Vector& b);

}  // namespace flow3d::bench
