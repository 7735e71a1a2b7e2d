#include "solvers/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/config.hpp"
#include "core/error.hpp"

namespace flow3d {
namespace {

constexpr int multigrid_iterations = 500;
constexpr int one_level_iterations = 20'000;

/// For the GMRES that takes over from CG or BiCGStab, which keeps up to 16 bytes a row for each.
/// With 10, it stalls on thin grids with a high contrast.
constexpr int longest_restart_after_cg = 50;

struct Choice {
  Backend backend;
  Preconditioning preconditioner;
  Method method;
  std::string reason;
  FallbackOn fallback_on = FallbackOn::any_failure;
};

/// The fallback list: all that suits the matrix, from the fastest to the safest.
std::vector<Choice> fallback_list(const MatrixProperties& matrix) {
  using P = Preconditioning;
  const bool cg = matrix.may_be_definite() && !matrix.is_jacobian;
  const FallbackOn fallback_on =
      matrix.is_jacobian ? FallbackOn::unsuitable_matrix : FallbackOn::any_failure;
  std::vector<Choice> list;
  if (matrix.positive_diagonal()) {
    list.push_back({Backend::kokkos, P::amg, matrix.unsymmetric_row ? Method::bicgstab : Method::cg,
                    "it is the fastest for diffusion"});
  }
  if (matrix.is_jacobian && !matrix.unsymmetric_row) {
    list.push_back({Backend::kokkos, P::amg, Method::bicgstab,
                    "it takes the asymmetry that can stop CG", FallbackOn::breakdown});
  }
  if (matrix.is_jacobian) {
    list.push_back({Backend::kokkos, P::amg, Method::gmres,
                    "its residual never grows, even if the matrix is nearly singular",
                    // Convection can make the system of heat indefinite, and BiCGStab diverge.
                    matrix.block_size > 1 ? FallbackOn::any_failure : FallbackOn::breakdown});
  }
  if (matrix.positive_diagonal()) {
    list.push_back({Backend::hypre, P::amg, cg ? Method::cg : Method::gmres,
                    "BoomerAMG takes any matrix whose diagonal has one sign", fallback_on});
  }
  if (matrix.positive_diagonal() && matrix.block_size > 1 && !matrix.is_jacobian) {
    std::swap(list[0], list[1]);
    list[0].reason = "the matrix is that of a system";
    list[1].reason = "it smooths any definite matrix";
  }
  if (cg) {
    list.push_back({Backend::kokkos, P::jacobi, Method::cg,
                    "it solves any definite system, given the iterations", fallback_on});
  }
  if (!matrix.zero_row) {
    list.push_back({Backend::kokkos, P::ilu, Method::gmres,
                    "it needs only a diagonal without zeros", fallback_on});
  }
  list.push_back(
      {Backend::kokkos, P::none, Method::gmres, "it assumes nothing of the matrix", fallback_on});
  return list;
}

bool only_in_hypre(std::optional<Preconditioning> kind) {
  return kind == Preconditioning::ilut || kind == Preconditioning::relaxation;
}

bool needs_hypre(const Request& request) {
  return only_in_hypre(request.preconditioner) || request.amg.any();
}

/// Why what the user has named cannot work, or nothing.
std::string unsupported_reason(const Request& request, const MatrixProperties& matrix) {
  if (request.method == Method::cg && !matrix.may_be_definite()) {
    return "cg needs a symmetric definite matrix";
  }
  const Preconditioning kind = request.preconditioner.value_or(Preconditioning::none);
  if (kind != Preconditioning::none && matrix.zero_row) {
    return fmt::format("{} divides by the diagonal", to_string(kind));
  }
  const bool own_multigrid =
      kind == Preconditioning::amg && (request.backend == Backend::kokkos || !config::has_hypre);
  if (own_multigrid && !matrix.positive_diagonal()) {
    return "the amg of the kokkos solver needs a diagonal of one sign";
  }
  return "";
}

bool retries_multigrid(const Choice& choice, const std::vector<Choice>& earlier) {
  return !earlier.empty() && choice.preconditioner == Preconditioning::amg &&
         earlier.back().preconditioner == Preconditioning::amg &&
         earlier.back().backend == choice.backend;
}

std::vector<Choice> allowed_choices(const MatrixProperties& matrix, const Request& request) {
  std::optional<Backend> backend = request.backend;
  if (!backend && !config::has_hypre) backend = Backend::kokkos;
  std::vector<Choice> choices;
  for (Choice choice : fallback_list(matrix)) {
    const bool multigrid = choice.preconditioner == Preconditioning::amg;
    if (multigrid && backend && choice.backend != backend) continue;
    if (request.preconditioner && (!multigrid || request.preconditioner != Preconditioning::amg))
      continue;
    if (request.method && retries_multigrid(choice, choices)) continue;
    choice.backend = backend.value_or(choice.backend);
    choices.push_back(choice);
  }
  if (!choices.empty()) return choices;

  // One that is not on the list. An incomplete factorisation need not be definite.
  const Preconditioning kind = request.preconditioner.value();
  const bool factors = kind == Preconditioning::ilu || kind == Preconditioning::ilut;
  const bool cg = matrix.may_be_definite() && !factors;
  const Backend owner = kind == Preconditioning::amg ? Backend::hypre : Backend::kokkos;
  return {{backend.value_or(owner), kind, cg ? Method::cg : Method::gmres, "it was asked for"}};
}

/// Why these settings can make no use of near-null vectors, or nothing.
std::string why_no_near_null_space(const SolverSettings& settings) {
  if (settings.backend != Backend::hypre || settings.preconditioner != Preconditioning::amg)
    return "only BoomerAMG takes them";
  if (config::has_gpu) return "BoomerAMG takes them only on CPUs";
  if (settings.block_size != 2 && settings.block_size != 3)
    return "BoomerAMG takes them only with a block size of 2 or 3";
  return "";
}

Candidate candidate_for(const Choice& choice, const MatrixProperties& matrix,
                        const Request& request) {
  SolverSettings settings;
  settings.backend = choice.backend;
  settings.method = request.method.value_or(choice.method);
  settings.preconditioner = choice.preconditioner;
  if (choice.preconditioner == Preconditioning::amg) {
    settings.max_iterations = request.max_iterations.value_or(multigrid_iterations);
  } else {
    // A limit that was meant for multigrid would stop a one-level fallback far from its answer.
    const int limit = request.max_iterations.value_or(one_level_iterations);
    settings.max_iterations =
        request.preconditioner ? limit : std::max(limit, one_level_iterations);
  }
  settings.restart = request.restart;
  if (matrix.is_jacobian && !request.method && uses_own_multigrid(settings))
    settings.restart = std::min(request.restart, longest_restart_after_cg);
  settings.ilu_fill = request.ilu_fill;
  settings.ilu_threshold = request.ilu_threshold;
  settings.amg = request.amg;
  settings.block_size = matrix.block_size;
  settings.two_stage = matrix.is_jacobian && matrix.block_size == 2;
  // With heat, a GPU's usual smoother for BoomerAMG takes nine times as many iterations.
  if (settings.two_stage && config::has_gpu && !settings.amg.smoother)
    settings.amg.smoother = "jacobi";
  settings.scaling = matrix.scaling;
  settings.scaling.allows_cg = !request.method && choice.method != Method::cg;
  Candidate candidate{adapt(settings, config::has_gpu),
                      request.preconditioner ? "it was asked for" : choice.reason,
                      choice.fallback_on};
  if (request.near_null_space.empty()) return candidate;
  if (const std::string reason = why_no_near_null_space(settings); reason.empty()) {
    candidate.settings.near_null_space = request.near_null_space;
  } else {
    candidate.replacements.push_back("the near-null vectors are not used, since " + reason);
  }
  return candidate;
}

}  // namespace

void check_goal(const Goal& goal) {
  if (!(goal.absolute_tolerance >= 0 && std::isfinite(goal.absolute_tolerance))) {
    throw bad_input(fmt::format("the absolute tolerance is {}; give a finite one of 0 or more",
                                goal.absolute_tolerance));
  }
  const bool only_absolute = goal.tolerance == 0 && goal.absolute_tolerance > 0;
  if (!(goal.tolerance > 0 && goal.tolerance < 1) && !only_absolute) {
    throw bad_input(fmt::format("the tolerance is {}; give one between 0 and 1", goal.tolerance));
  }
  if (goal.max_iterations.value_or(1) < 1) {
    throw bad_input(fmt::format("the limit on iterations is {}; give 1 or more, or none",
                                goal.max_iterations.value_or(1)));
  }
}

Request checked(Request request) {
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
  if (request.block_size.value_or(1) < 1)
    throw bad_input(fmt::format("the block size is {}; give 1 or more", *request.block_size));
  if (needs_hypre(request)) request.backend = Backend::hypre;
  if (request.amg.any()) request.preconditioner = kind;
  return request;
}

MatrixProperties properties_of(const Matrix& A, const RowStatistics& statistics, int first_index,
                               Arena& arena) {
  const auto row = [&](RowProperty property) {
    return statistics.any(property) ? std::optional(first_row(statistics, property) + first_index)
                                    : std::nullopt;
  };
  if (const auto bad = row(RowProperty::not_finite)) {
    throw bad_input(fmt::format("row {} has an entry, or a sum of them, that is not finite", *bad));
  }
  if (const auto bad = row(RowProperty::empty)) {
    throw bad_input(
        fmt::format("row {} is empty or all zeros ({} in all), so the matrix is singular. "
                    "Give the row of an unused unknown a 1 on the diagonal",
                    *bad, statistics.count(RowProperty::empty)));
  }
  if (const auto bad = row(RowProperty::empty_column)) {
    throw bad_input(
        fmt::format("column {} is empty or all zeros ({} in all), so no equation has that unknown. "
                    "Check the columns, which are global on every rank",
                    *bad, statistics.count(RowProperty::empty_column)));
  }
  const bool negative = statistics.all(RowProperty::negative_diagonal);
  // Scaled rows leave nearly half the columns deficient, and a boundary only a few. But in a
  // symmetric M-matrix, even a few come from a scaling.
  const auto is_common = [&](RowProperty property, int one_in = 20) {
    return one_in * statistics.count(property) > A.rows.total();
  };
  const bool is_plain =
      !statistics.any(RowProperty::unsymmetric) && !statistics.any(RowProperty::positive_couplings);
  const int one_in = is_plain ? 1000 : 20;
  const Scaling scaling{is_common(RowProperty::deficient_column, one_in),
                        is_common(RowProperty::deficient_row, one_in)};
  return {statistics.count(RowProperty::zero_diagonal),
          negative,
          row(RowProperty::unsymmetric),
          row(RowProperty::zero_diagonal),
          negative ? std::nullopt : row(RowProperty::negative_diagonal),
          row(RowProperty::positive_couplings),
          scaling,
          is_common(RowProperty::positive_couplings) ? find_block_size(A, arena) : 1};
}

std::string describe(const MatrixProperties& matrix) {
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

SolverPlan make_plan(const MatrixProperties& matrix, const Request& request) {
  if (const std::string reason = unsupported_reason(request, matrix); !reason.empty()) {
    const Choice other = allowed_choices(matrix, {}).front();
    throw bad_input(fmt::format(
        "{}, but the matrix is {}. Leave the choice to flow3d, or ask for the {} solver "
        "with method {} and preconditioner {}",
        reason, describe(matrix), to_string(other.backend), to_string(other.method),
        to_string(other.preconditioner)));
  }
  SolverPlan plan{{}, request.reuse};
  for (const Choice& choice : allowed_choices(matrix, request))
    plan.candidates.push_back(candidate_for(choice, matrix, request));
  return plan;
}

SolverPlan make_plan_for_jacobian(Request request) {
  const Preconditioning kind = request.preconditioner.value_or(Preconditioning::amg);
  if (kind == Preconditioning::amg && request.backend != Backend::hypre) {
    // Both head the list anyway, and naming them would rule out the rest of it.
    request.preconditioner.reset();
    if (request.method == Method::cg) request.method.reset();
  }
  MatrixProperties jacobian;
  jacobian.is_jacobian = true;
  jacobian.block_size = request.block_size.value_or(1);
  if (jacobian.block_size > 1) {
    jacobian.unsymmetric_row = 0;
    if (request.method == Method::cg) request.method.reset();
  }
  return make_plan(jacobian, request);
}

}  // namespace flow3d
