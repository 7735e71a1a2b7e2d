#include "solvers/choice.hpp"

#include <fmt/format.h>

#include "core/config.hpp"
#include "core/error.hpp"

namespace flow3d {
namespace {

constexpr int multigrid_iterations = 500;
constexpr int one_level_iterations = 10'000;

/// A long basis solves more systems, and in a small one costs little memory.
int restart_for(GlobalIndex rows) { return rows <= 100'000 ? 200 : 50; }

struct Rung {
  Backend backend;
  Preconditioning preconditioner;
  Method method;
  std::string reason;
};

/// All that suits the matrix.
std::vector<Rung> ladder_for(const Character& matrix) {
  const bool cg = matrix.may_be_definite();
  std::vector<Rung> ladder;
  if (matrix.like_m_matrix()) {
    ladder.push_back({Backend::kokkos, Preconditioning::amg, cg ? Method::cg : Method::bicgstab,
                      "it is the fastest for an M-matrix"});
  }
  if (matrix.positive_diagonal()) {
    ladder.push_back({Backend::hypre, Preconditioning::amg, cg ? Method::cg : Method::gmres,
                      "BoomerAMG takes any matrix whose diagonal has one sign"});
  }
  if (cg) {
    ladder.push_back({Backend::kokkos, Preconditioning::jacobi, Method::cg,
                      "it solves any definite system, given the iterations"});
  }
  if (!matrix.zero_row) {
    ladder.push_back({Backend::kokkos, Preconditioning::ilu, Method::gmres,
                      "it needs only a diagonal without zeros"});
  }
  ladder.push_back(
      {Backend::kokkos, Preconditioning::none, Method::gmres, "it assumes nothing of the matrix"});
  return ladder;
}

bool only_in_hypre(std::optional<Preconditioning> kind) {
  return kind == Preconditioning::ilut || kind == Preconditioning::relaxation;
}

bool needs_hypre(const Request& request) {
  return only_in_hypre(request.preconditioner) || request.amg.any();
}

/// Why what the user has named cannot work, or nothing.
std::string objection_to(const Request& request, const Character& matrix) {
  if (request.method == Method::cg && !matrix.may_be_definite()) {
    return "cg needs a symmetric definite matrix";
  }
  const Preconditioning kind = request.preconditioner.value_or(Preconditioning::none);
  if (kind != Preconditioning::none && matrix.zero_row) {
    return fmt::format("{} divides by the diagonal", to_string(kind));
  }
  const bool own_multigrid =
      kind == Preconditioning::amg && (request.backend == Backend::kokkos || !config::has_hypre);
  if (own_multigrid && !matrix.like_m_matrix()) {
    return "the amg of the kokkos solver needs an M-matrix, or nearly one";
  }
  return "";
}

std::vector<Rung> rungs_for(const Character& matrix, const Request& request) {
  const std::optional<Backend> backend = config::has_hypre ? request.backend : Backend::kokkos;
  std::vector<Rung> rungs;
  for (Rung rung : ladder_for(matrix)) {
    const bool multigrid = rung.preconditioner == Preconditioning::amg;
    if (multigrid && backend && rung.backend != backend) continue;
    if (request.preconditioner && (!multigrid || request.preconditioner != Preconditioning::amg))
      continue;
    rung.backend = backend.value_or(rung.backend);
    rungs.push_back(rung);
  }
  if (!rungs.empty()) return rungs;

  // One that has no place on the ladder. An incomplete factorisation need not be definite.
  const Preconditioning kind = request.preconditioner.value();
  const bool factors = kind == Preconditioning::ilu || kind == Preconditioning::ilut;
  const bool cg = matrix.may_be_definite() && !factors;
  const Backend owner = kind == Preconditioning::amg ? Backend::hypre : Backend::kokkos;
  return {{backend.value_or(owner), kind, cg ? Method::cg : Method::gmres, "it was asked for"}};
}

Candidate candidate_for(const Rung& rung, const Request& request, GlobalIndex rows) {
  const bool multigrid = rung.preconditioner == Preconditioning::amg;
  SolverSettings settings;
  settings.backend = rung.backend;
  settings.method = request.method.value_or(rung.method);
  settings.preconditioner = rung.preconditioner;
  settings.max_iterations = multigrid ? multigrid_iterations : one_level_iterations;
  settings.restart = restart_for(rows);
  settings.amg = request.amg;
  settings.may_substitute = false;
  return {adapt(settings, config::has_gpu),
          request.preconditioner ? "it was asked for" : rung.reason};
}

}  // namespace

void check_goal(const Goal& goal) {
  if (!(goal.tolerance > 0 && goal.tolerance < 1)) {
    throw bad_input(fmt::format("the tolerance is {}; give one between 0 and 1", goal.tolerance));
  }
  if (goal.max_iterations.value_or(1) < 1) {
    throw bad_input(fmt::format("the limit on iterations is {}; give 1 or more, or none",
                                goal.max_iterations.value_or(1)));
  }
}

void check_request(const Request& request) {
  const std::string wish = request.amg.any()        ? "options for BoomerAMG"
                           : request.preconditioner ? to_string(*request.preconditioner)
                                                    : "";
  if (needs_hypre(request) && request.backend == Backend::kokkos) {
    throw bad_input(fmt::format("the kokkos solver has no {}; ask for the hypre solver", wish));
  }
  if ((needs_hypre(request) || request.backend == Backend::hypre) && !config::has_hypre) {
    throw bad_input(
        "this flow3d was built without hypre; ask for the kokkos solver with amg or ilu, or "
        "rebuild with -DFLOW3D_ENABLE_HYPRE=ON");
  }
  const Preconditioning kind = request.preconditioner.value_or(Preconditioning::amg);
  if (request.amg.any() && kind != Preconditioning::amg && kind != Preconditioning::relaxation) {
    throw bad_input(fmt::format("{} takes no {}; ask for amg", to_string(kind), wish));
  }
  const AmgOptions& amg = request.amg;
  if (kind == Preconditioning::relaxation &&
      (amg.coarsening || amg.interpolation || amg.threshold)) {
    throw bad_input("relaxation has no coarse levels, and takes only a smoother; ask for amg");
  }
  if (const double threshold = amg.threshold.value_or(0); !(0 <= threshold && threshold <= 1)) {
    throw bad_input(fmt::format("the threshold is {}; give one from 0 to 1", threshold));
  }
  if (kind == Preconditioning::ilut && (config::has_gpu || request.method == Method::cg)) {
    throw bad_input(fmt::format("ilut {}; ask for ilu", config::has_gpu
                                                            ? "needs unified memory on a GPU"
                                                            : "is not symmetric, as cg needs"));
  }
}

Character characterise(const Survey& survey, int first_index) {
  const auto row = [&](Trait trait) {
    return survey.any(trait) ? std::optional(first_row(survey, trait) + first_index) : std::nullopt;
  };
  if (const auto bad = row(Trait::not_finite)) {
    throw bad_input(fmt::format("row {} has an entry, or a sum of them, that is not finite", *bad));
  }
  if (const auto bad = row(Trait::empty)) {
    throw bad_input(
        fmt::format("row {} is empty or all zeros ({} in all), so the matrix is singular. "
                    "Give the row of an unused unknown a 1 on the diagonal",
                    *bad, survey.count(Trait::empty)));
  }
  if (const auto bad = row(Trait::empty_column)) {
    throw bad_input(
        fmt::format("column {} is empty or all zeros ({} in all), so no equation has that unknown. "
                    "Check the columns, which are global on every rank",
                    *bad, survey.count(Trait::empty_column)));
  }
  const bool negative = survey.all(Trait::negative_diagonal);
  return {survey.count(Trait::zero_diagonal),
          negative,
          row(Trait::unsymmetric),
          row(Trait::zero_diagonal),
          negative ? std::nullopt : row(Trait::negative_diagonal),
          row(Trait::positive_couplings)};
}

std::string describe(const Character& matrix) {
  const std::string symmetry =
      matrix.unsymmetric_row
          ? fmt::format("not symmetric (first in row {})", *matrix.unsymmetric_row)
          : "symmetric";
  if (matrix.zero_row) {
    return fmt::format("{}, with {} zero{} on the diagonal (first in row {})", symmetry,
                       matrix.zeros_on_diagonal, matrix.zeros_on_diagonal == 1 ? "" : "s",
                       *matrix.zero_row);
  }
  if (matrix.negative_row) {
    return fmt::format("{}, with a diagonal of both signs (first negative in row {})", symmetry,
                       *matrix.negative_row);
  }
  return fmt::format(
      "{}, with a {}, and {}", symmetry,
      matrix.negative ? "negative diagonal (so -A x = -b is solved)" : "positive diagonal",
      matrix.positively_coupled_row
          ? fmt::format("large entries of that sign off it (first in row {})",
                        *matrix.positively_coupled_row)
          : "the signs of an M-matrix");
}

std::vector<Candidate> list_candidates(const Character& matrix, const Request& request,
                                       GlobalIndex rows) {
  Request wanted = request;
  if (needs_hypre(request)) wanted.backend = Backend::hypre;
  if (request.amg.any() && !request.preconditioner) wanted.preconditioner = Preconditioning::amg;

  if (const std::string objection = objection_to(wanted, matrix); !objection.empty()) {
    const Rung other = rungs_for(matrix, {}).front();
    throw bad_input(fmt::format(
        "{}, but the matrix is {}. Leave the choice to flow3d, or ask for the {} solver "
        "with method {} and preconditioner {}",
        objection, describe(matrix), to_string(other.backend), to_string(other.method),
        to_string(other.preconditioner)));
  }
  std::vector<Candidate> candidates;
  for (const Rung& rung : rungs_for(matrix, wanted)) {
    candidates.push_back(candidate_for(rung, wanted, rows));
  }
  return candidates;
}

}  // namespace flow3d
