#include "solvers/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/error.hpp"
#include "solvers/hypre/amg_choices.hpp"

namespace flow3d {
namespace {

std::string preconditioner_name(const SolverSettings& settings) {
  if (settings.preconditioner == Preconditioning::relaxation) return settings.amg.smoother.value();
  if (settings.preconditioner != Preconditioning::ilu) return to_string(settings.preconditioner);
  return fmt::format("ILU({})", settings.ilu_fill);
}

template <class Enum>
std::optional<Enum> enumerator_named(const char* what, const std::string& name, Enum last) {
  if (name.empty() || name == "auto") return std::nullopt;
  std::vector<std::string> names;
  for (int k = 0; k <= static_cast<int>(last); ++k) {
    names.emplace_back(to_string(Enum{k}));
    if (names.back() == name) return Enum{k};
  }
  throw bad_input(
      fmt::format("there is no {} '{}'; give auto, {}", what, name, fmt::join(names, ", ")));
}

}  // namespace

SolverOptions options_named(const std::string& backend, const std::string& method,
                            const std::string& preconditioner) {
  return {enumerator_named("back end", backend, Backend::hypre),
          enumerator_named("method", method, Method::bicgstab),
          enumerator_named("preconditioner", preconditioner, Preconditioning::relaxation)};
}

AdaptedSettings adapt(SolverSettings wanted, bool on_gpu) {
  AdaptedSettings adapted{std::move(wanted), {}};
  SolverSettings& settings = adapted.settings;
  const auto replace = [&](Preconditioning substitute, const std::string& reason) {
    const std::string original = preconditioner_name(settings);
    settings.preconditioner = substitute;
    settings.ilu_fill = 0;
    adapted.replacements.push_back(
        fmt::format("{} replaces {}: {}", preconditioner_name(settings), original, reason));
  };

  const Preconditioning kind = settings.preconditioner;
  const bool fills_in =
      kind == Preconditioning::ilut || (kind == Preconditioning::ilu && settings.ilu_fill > 0);
  if (settings.backend == Backend::kokkos) {
    if (fills_in) replace(Preconditioning::ilu, "the kokkos solver's ILU has no fill-in");
    if (kind == Preconditioning::relaxation) replace(Preconditioning::ilu, "only hypre has it");
    return adapted;
  }

  if (fills_in && on_gpu) {
    replace(Preconditioning::ilu, "on a GPU, hypre needs unified memory for fill-in");
  } else if (kind == Preconditioning::ilut && settings.method == Method::cg) {
    replace(Preconditioning::ilu, "CG needs a symmetric preconditioner");
  } else if (kind == Preconditioning::chebyshev) {
    settings.preconditioner = Preconditioning::relaxation;
    settings.amg = {};
    settings.amg.smoother = "chebyshev";
  }
  if (settings.preconditioner == Preconditioning::amg ||
      settings.preconditioner == Preconditioning::relaxation) {
    hypre::complete(settings.amg, on_gpu, settings.method == Method::cg, adapted.replacements);
  }
  return adapted;
}

const char* to_string(Backend backend) { return backend == Backend::hypre ? "hypre" : "kokkos"; }

const char* to_string(Method method) {
  return std::array{"cg", "gmres", "fgmres", "bicgstab"}.at(static_cast<int>(method));
}

const char* to_string(Preconditioning preconditioner) {
  return std::array{"none", "jacobi", "chebyshev", "ilu", "ilut", "amg", "relaxation"}.at(
      static_cast<int>(preconditioner));
}

std::string describe_method(const SolverSettings& settings) {
  std::string preconditioner = preconditioner_name(settings);
  const AmgOptions& amg = settings.amg;
  if (uses_own_multigrid(settings)) {
    const auto [rows, columns, allows_cg] = settings.scaling;
    preconditioner = "aggregation multigrid";
    if (settings.two_stage) preconditioner += " on each field, and then block Jacobi";
    if (settings.scaling.any()) {
      preconditioner += fmt::format(" on rescaled {}", !columns ? "rows"
                                                       : !rows  ? "columns"
                                                                : "rows and columns");
      if (allows_cg) preconditioner += ", or cg if that makes it symmetric";
    }
  } else if (settings.preconditioner == Preconditioning::amg) {
    preconditioner = fmt::format(
        "BoomerAMG ({}, threshold {}, {} interpolation of {} entries, {} aggressive levels, {} x "
        "{} weighted {}, {} on the coarsest level)",
        amg.coarsening.value(), amg.threshold.value(), amg.interpolation.value(),
        amg.interpolation_entries.value(), amg.aggressive_levels.value(), amg.sweeps.value(),
        amg.smoother.value(), amg.relaxation_weight.value(), amg.coarse_solver.value());
    if (settings.block_size > 1)
      preconditioner += fmt::format(" for {} unknowns at each node", settings.block_size);
    if (!settings.near_null_space.empty()) preconditioner += ", and their near-null vectors";
  } else if (settings.preconditioner == Preconditioning::none) {
    preconditioner = "no preconditioner";
  }
  return fmt::format("{}, {} with {}", to_string(settings.backend), to_string(settings.method),
                     preconditioner);
}

std::string describe(const SolverSettings& settings) {
  return fmt::format("{}, at most {} iterations", describe_method(settings),
                     settings.max_iterations);
}

}  // namespace flow3d
