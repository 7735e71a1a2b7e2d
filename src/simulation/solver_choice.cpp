#include "simulation/solver_choice.hpp"

#include <fmt/core.h>

#include <map>

#include "core/config.hpp"
#include "solvers/linear_solver.hpp"

namespace flow3d {
namespace {

const std::map<std::string, Method> methods = {{"cg", Method::cg},
                                               {"gmres", Method::gmres},
                                               {"fgmres", Method::fgmres},
                                               {"bicgstab", Method::bicgstab},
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
    {"block", Preconditioning::amg},       {"direct", Preconditioning::amg}};

Backend choose_backend(const LinearParameters& linear, std::optional<Backend> asked_for) {
  if (asked_for) return *asked_for;
  if (linear.backend) return *linear.backend == "hypre" ? Backend::hypre : Backend::kokkos;
  return config::has_hypre ? Backend::hypre : Backend::kokkos;
}

}  // namespace

AdaptedSettings choose_solver(Case& input, std::optional<Backend> asked_for) {
  const LinearParameters& linear = input.linear;
  SolverSettings settings;
  settings.backend = choose_backend(linear, asked_for);
  settings.amg = linear.amg;

  std::vector<std::string> replacements;
  if (linear.method == "direct") {
    input.newton.forcing = {to_rounding};
    settings.method = Method::cg;
    settings.preconditioner = Preconditioning::amg;
    replacements.emplace_back("an iteration to rounding error replaces the direct solver");
  } else {
    settings.method = methods.at(linear.method);
    settings.preconditioner = preconditioners.at(linear.preconditioner);
    settings.max_iterations = linear.max_iterations;
    settings.restart = linear.restart;
    settings.ilu_fill = linear.ilu_fill;
    settings.ilu_threshold = linear.ilu_threshold;

    const auto note_change = [&](const std::string& wanted, const std::string& taken) {
      if (wanted == taken || wanted == "iluk") return;
      replacements.push_back(fmt::format("{} replaces {}, which flow3d lacks", taken, wanted));
    };
    note_change(linear.method, to_string(settings.method));
    note_change(linear.preconditioner, to_string(settings.preconditioner));
  }

  AdaptedSettings adapted = adapt(settings, config::has_gpu);
  adapted.replacements.insert(adapted.replacements.begin(), replacements.begin(),
                              replacements.end());
  return adapted;
}

}  // namespace flow3d
