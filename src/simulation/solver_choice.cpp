#include "simulation/solver_choice.hpp"

#include <fmt/format.h>

#include <map>

#include "core/config.hpp"
#include "core/text.hpp"
#include "solvers/linear_solver.hpp"

namespace flow3d {
namespace {

const std::map<std::string, Method> methods = {{"cg", Method::cg},
                                               {"gmres", Method::gmres},
                                               {"fgmres", Method::fgmres},
                                               {"bicgstab", Method::bicgstab},
                                               {"richardson", Method::gmres},
                                               {"preconditioner", Method::gmres}};

/// Each of GEOS's preconditioners, and the nearest of ours.
const std::map<std::string, Preconditioning> preconditioners = {
    {"none", Preconditioning::none},       {"jacobi", Preconditioning::jacobi},
    {"l1jacobi", Preconditioning::jacobi}, {"chebyshev", Preconditioning::chebyshev},
    {"fgs", Preconditioning::ilu},         {"bgs", Preconditioning::ilu},
    {"sgs", Preconditioning::ilu},         {"l1sgs", Preconditioning::ilu},
    {"iluk", Preconditioning::ilu},        {"icc", Preconditioning::ilu},
    {"ilut", Preconditioning::ilut},       {"ict", Preconditioning::ilut},
    {"amg", Preconditioning::amg},         {"mgr", Preconditioning::amg},
    {"block", Preconditioning::amg},       {"direct", Preconditioning::amg},
    {"ick", Preconditioning::ilu},         {"multiscale", Preconditioning::amg}};

/// The fastest method, whichever the deck names.
void take_fastest(const LinearParameters& linear, AdaptedSettings& chosen) {
  const std::string preconditioner = linear.preconditioner.value_or("amg");
  if (linear.method == "cg" && preconditioner == "amg") return;
  chosen.replacements.push_back(fmt::format(
      "cg with multigrid replaces {} with {}, as the fastest; --solver kokkos or hypre keeps the "
      "deck's choice",
      linear.method, linear.preconditioner.value_or("iluk")));
}

void take_named(const LinearParameters& linear, AdaptedSettings& chosen) {
  SolverSettings& settings = chosen.settings;
  const std::string preconditioner =
      linear.preconditioner.value_or(settings.backend == Backend::kokkos ? "amg" : "iluk");
  settings.method = methods.at(linear.method);
  settings.preconditioner = preconditioners.at(preconditioner);
  settings.ilu_fill = linear.ilu_fill;
  settings.ilu_threshold = linear.ilu_threshold;

  const auto note_change = [&](const std::string& wanted, const std::string& taken) {
    if (wanted == taken || wanted == "iluk") return;
    chosen.replacements.push_back(fmt::format("{} replaces {}, which flow3d lacks", taken, wanted));
  };
  note_change(linear.method, to_string(settings.method));
  if (settings.backend == Backend::hypre &&
      contains(split("l1jacobi fgs bgs sgs l1sgs"), preconditioner)) {
    return relax_by(preconditioner, settings);
  }
  note_change(preconditioner, to_string(settings.preconditioner));
}

}  // namespace

Backend backend_for(const Case& input, std::optional<Backend> asked_for) {
  return asked_for.value_or(input.linear.backend == "hypre" ? Backend::hypre : Backend::kokkos);
}

AdaptedSettings choose_solver(Case& input, std::optional<Backend> asked_for, bool reuse) {
  const LinearParameters& linear = input.linear;
  AdaptedSettings chosen;
  SolverSettings& settings = chosen.settings;
  settings.backend = backend_for(input, asked_for);
  settings.either_backend = !asked_for && !linear.backend;
  settings.reuse = reuse;
  settings.amg = linear.amg;

  if (linear.method == "direct") {
    input.newton.forcing = {to_rounding};
    chosen.replacements.emplace_back(
        "an iteration to rounding error replaces the direct solver, which is GEOS's default; "
        "solverType=\"cg\" is faster");
  } else {
    settings.max_iterations = linear.max_iterations;
    settings.restart = linear.restart;
    (settings.either_backend ? take_fastest : take_named)(linear, chosen);
  }
  if (uses_own_multigrid(settings) && linear.amg.any()) {
    chosen.replacements.emplace_back(
        "the deck's amg attributes are BoomerAMG's, and flow3d's own multigrid has no settings; "
        "--solver hypre uses them");
  }

  AdaptedSettings adapted = adapt(settings, config::has_gpu);
  adapted.replacements.insert(adapted.replacements.begin(), chosen.replacements.begin(),
                              chosen.replacements.end());
  return adapted;
}

}  // namespace flow3d
