#include <fmt/format.h>

#include <map>

#include "core/config.hpp"
#include "core/text.hpp"
#include "simulation/input.hpp"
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

/// Notes that multigrid and its method replace the deck's, unless they are what the deck names.
void take_fastest(const LinearParameters& linear, Method fastest,
                  std::vector<std::string>& replacements) {
  const std::string preconditioner = linear.preconditioner.value_or("amg");
  if (linear.method == to_string(fastest) && preconditioner == "amg") return;
  replacements.push_back(fmt::format(
      "{} with multigrid replaces {} with {}, as the fastest; --solver kokkos or hypre keeps the "
      "deck's choice",
      to_string(fastest), linear.method, linear.preconditioner.value_or("iluk")));
}

void take_named(const LinearParameters& linear, Request& request,
                std::vector<std::string>& replacements) {
  const std::string preconditioner =
      linear.preconditioner.value_or(request.backend == Backend::kokkos ? "amg" : "iluk");
  request.method = methods.at(linear.method);
  request.preconditioner = preconditioners.at(preconditioner);
  request.ilu_fill = linear.ilu_fill;
  request.ilu_threshold = linear.ilu_threshold;

  const auto note_change = [&](const std::string& wanted, const std::string& taken) {
    if (wanted == taken || wanted == "iluk") return;
    replacements.push_back(fmt::format("{} replaces {}, which flow3d lacks", taken, wanted));
  };
  note_change(linear.method, to_string(*request.method));
  if (request.block_size && request.method == Method::cg) {
    request.method = Method::gmres;
    replacements.emplace_back("gmres replaces cg, since heat makes the matrix unsymmetric");
  }
  if (request.backend == Backend::hypre &&
      contains(split("l1jacobi fgs bgs sgs l1sgs"), preconditioner)) {
    request.preconditioner = Preconditioning::relaxation;
    request.amg = {};
    request.amg.smoother = preconditioner;
    return;
  }
  note_change(preconditioner, to_string(*request.preconditioner));
}

}  // namespace

Backend backend_for(const Case& input, std::optional<Backend> asked_for) {
  return asked_for.value_or(input.linear.backend == "hypre" ? Backend::hypre : Backend::kokkos);
}

SolverPlan choose_solver(Case& input, std::optional<Backend> asked_for, bool reuse) {
  constexpr int iterations_for_direct = 1000;
  const LinearParameters& linear = input.linear;
  std::vector<std::string> replacements;
  Request request;
  if (asked_for || linear.backend) request.backend = backend_for(input, asked_for);
  request.method = Method::cg;
  request.preconditioner = Preconditioning::amg;
  request.amg = linear.amg;
  request.reuse = reuse;
  if (input.heat) request.block_size = 2;
  const Method fastest = input.heat ? Method::bicgstab : Method::cg;

  if (linear.method == "direct") {
    input.newton.forcing = {to_rounding};
    request.max_iterations = iterations_for_direct;
    replacements.push_back(fmt::format(
        "an iteration to rounding error replaces the direct solver, which is GEOS's default; "
        "solverType=\"{}\" is faster",
        to_string(fastest)));
  } else {
    request.max_iterations = linear.max_iterations;
    request.restart = linear.restart;
    request.backend ? take_named(linear, request, replacements)
                    : take_fastest(linear, fastest, replacements);
  }

  SolverPlan plan = make_plan_for_jacobian(request);
  if (uses_own_multigrid(plan.preferred()) && linear.amg.any()) {
    replacements.emplace_back(
        "the deck's amg attributes are BoomerAMG's, and flow3d's own multigrid has no settings; "
        "--solver hypre uses them");
  }
  std::vector<std::string>& all = plan.candidates.front().replacements;
  all.insert(all.begin(), replacements.begin(), replacements.end());
  return plan;
}

}  // namespace flow3d
