#pragma once

// The choice of method, for the simulator, the library and the tools alike. What the user asks for
// and what is known of the matrix give a list of candidates, which LinearSolver works through.

#include "solvers/settings.hpp"
#include "sparse/row_statistics.hpp"

namespace flow3d {

/// What the user has asked for. What is left empty is chosen to suit the matrix.
struct Request : SolverOptions {
  AmgOptions amg{};
  std::optional<int> max_iterations{};  ///< Of each method.
  int restart = 50;                     ///< Of GMRES.
  int ilu_fill = 0;
  double ilu_threshold = 0;
  bool reuse = true;  ///< Whether a sequence of systems reuses hierarchies and earlier solutions.
  std::vector<ConstVector> near_null_space{};
};

/// These refuse what no matrix could make right. A request for what only hypre has is returned with
/// that back end.
void check_goal(const Goal& goal);
Request checked(Request request);

/// What the choice depends on. A row is the first of its kind, in the user's numbering.
struct MatrixProperties {
  GlobalIndex zeros_on_diagonal = 0;
  bool negative = false;  ///< The whole diagonal is. All that follows is then said of -A.
  std::optional<GlobalIndex> unsymmetric_row, zero_row, negative_row, positively_coupled_row;
  Scaling scaling{};
  int block_size = 1;  ///< The unknowns at each node of a system.

  /// Newton's Jacobian is not examined. It is an M-matrix that upwinding makes slightly
  /// unsymmetric, and if a solve fails, a shorter time step is a cheaper cure than another
  /// preconditioner.
  bool is_jacobian = false;

  bool positive_diagonal() const { return !zero_row && !negative_row; }
  bool may_be_definite() const { return positive_diagonal() && !unsymmetric_row; }
};

/// Refuses an empty row or column, and a value that is not finite. Collective.
MatrixProperties properties_of(const Matrix& A, const RowStatistics& statistics, int first_index,
                               Arena& arena);

std::string describe(const MatrixProperties& matrix);

/// What makes the solver go on to a candidate from the one before it. Each includes the earlier
/// ones.
enum class FallbackOn { unsuitable_matrix, breakdown, any_failure };

struct Candidate : AdaptedSettings {
  std::string reason;  ///< For choosing it.
  FallbackOn fallback_on = FallbackOn::any_failure;
};

struct SolverPlan {
  std::vector<Candidate> candidates;  ///< From the fastest to the safest.
  bool reuse = true;

  const SolverSettings& preferred() const { return candidates.front().settings; }
};

/// If nothing that the request allows can work, the error names what can.
SolverPlan make_plan(const MatrixProperties& matrix, const Request& request);

/// The same for Newton's systems. Should flow3d's multigrid not suit one, another preconditioner
/// takes it even though the request names that multigrid. A block size of 2 stands for heat, which
/// rules out CG.
SolverPlan make_plan_for_jacobian(Request request);

}  // namespace flow3d
