#pragma once

// Which methods suit a matrix of which nothing is known but its entries.

#include "solvers/settings.hpp"
#include "sparse/survey.hpp"

namespace flow3d {

struct Request : SolverOptions {
  AmgOptions amg;
  int first_index = 0;  ///< The user's number for the first row.
};

/// These refuse what no matrix could make right.
void check_goal(const Goal& goal);
void check_request(const Request& request);

/// What the choice depends on. A row is the first of its kind, in the user's numbering.
struct Character {
  GlobalIndex zeros_on_diagonal = 0;
  bool negative = false;  ///< The whole diagonal is. All that follows is then said of -A.
  std::optional<GlobalIndex> unsymmetric_row, zero_row, negative_row, positively_coupled_row;

  bool positive_diagonal() const { return !zero_row && !negative_row; }
  bool like_m_matrix() const { return positive_diagonal() && !positively_coupled_row; }
  bool may_be_definite() const { return positive_diagonal() && !unsymmetric_row; }
};

/// Refuses an empty row or column, and a value that is not finite. Collective.
Character characterise(const Survey& survey, int first_index);

std::string describe(const Character& matrix);

struct Candidate : AdaptedSettings {
  std::string reason;
};

/// What the request allows, from the fastest to the safest. If nothing that it allows can work, the
/// error names what can.
std::vector<Candidate> list_candidates(const Character& matrix, const Request& request,
                                       GlobalIndex rows);

}  // namespace flow3d
