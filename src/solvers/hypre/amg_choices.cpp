#include "solvers/hypre/amg_choices.hpp"

#include <fmt/format.h>

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace flow3d::hypre {
namespace {

struct Choice {
  int number;
  const char* on_gpu = nullptr;  ///< Its substitute on a GPU, if it crashes or is very slow there.
};
using Choices = std::map<std::string, Choice>;

// GPU support is taken from the manual of hypre 2.32, "GPU-supported Options".
const Choices coarsenings = {{"CLJP", {0, "PMIS"}},
                             {"RugeStueben", {3, "PMIS"}},
                             {"Falgout", {6, "PMIS"}},
                             {"PMIS", {8}},
                             {"HMIS", {10, "PMIS"}}};

const Choices interpolations = {{"modifiedClassical", {0, "extendedI"}},
                                {"direct", {3}},
                                {"multipass", {4, "extendedI"}},
                                {"extendedI", {6}},
                                {"standard", {8, "extendedI"}},
                                {"extended", {14}},
                                {"directBAMG", {15}},
                                {"modifiedExtended", {16, "extended"}},
                                {"modifiedExtendedI", {17, "extendedI"}},
                                {"modifiedExtendedE", {18}}};

const Choices aggressive_interpolations = {{"extendedIStage2", {1, "modifiedExtendedE"}},
                                           {"standardStage2", {2, "modifiedExtendedE"}},
                                           {"extendedStage2", {3, "modifiedExtended"}},
                                           {"multipass", {4, "modifiedExtendedE"}},
                                           {"modifiedExtended", {5}},
                                           {"modifiedExtendedI", {6, "modifiedExtendedE"}},
                                           {"modifiedExtendedE", {7}},
                                           {"modifiedMultipass", {8, "modifiedExtendedE"}}};

const Choices relaxations = {{"fgs", {3}},
                             {"bgs", {4}},
                             {"sgs", {6}},
                             {"jacobi", {7}},
                             {"l1sgs", {8, "l1jacobi"}},
                             {"direct", {9}},
                             {"l1gs", {13, "l1jacobi"}},
                             {"chebyshev", {16}},
                             {"l1jacobi", {18}}};

const Choice& look_up(const Choices& choices, const std::string& name) {
  if (const auto found = choices.find(name); found != choices.end()) return found->second;
  throw bad_input(fmt::format("BoomerAMG has no '{}'; {}", name, suggest(name, keys_of(choices))));
}

template <class T>
void fill_in(std::optional<T>& option, const typename std::optional<T>::value_type& fallback) {
  if (!option) option = fallback;
}

}  // namespace

void complete(AmgOptions& options, bool on_gpu, bool symmetric,
              std::vector<std::string>& replacements) {
  fill_in(options.coarsening, on_gpu ? "PMIS" : "HMIS");
  fill_in(options.interpolation, on_gpu ? "modifiedExtendedE" : "extendedI");
  fill_in(options.interpolation_entries, 4);
  fill_in(options.threshold, 0.25);
  fill_in(options.aggressive_levels, 0);
  fill_in(options.aggressive_paths, 1);
  fill_in(options.aggressive_interpolation, on_gpu ? "modifiedExtendedE" : "multipass");
  if (on_gpu && !options.smoother && !options.relaxation_weight) {
    // On a Laplacian this is Jacobi weighted 0.8. Unlike that, it converges on any definite matrix,
    // as it does for every weight below 2.
    options.smoother = "l1jacobi";
    options.relaxation_weight = 1.6;
  }
  fill_in(options.smoother, on_gpu ? "jacobi" : "l1sgs");
  fill_in(options.sweeps, 1);
  fill_in(options.relaxation_weight, options.smoother == "jacobi" ? 0.8 : 1);
  fill_in(options.coarse_solver, "direct");

  const auto replace = [&](std::string& name, const char* substitute, const char* reason) {
    replacements.push_back(
        fmt::format("{} replaces {} in BoomerAMG: {}", substitute, name, reason));
    name = substitute;
  };
  const auto make_runnable = [&](std::string& name, const Choices& choices) {
    const char* substitute = look_up(choices, name).on_gpu;
    if (on_gpu && substitute != nullptr) replace(name, substitute, "it does not run on a GPU");
  };

  if (contains(split("ilu0 iluk ilut ic0 ick ict"), *options.smoother)) {
    replace(*options.smoother, on_gpu ? "l1jacobi" : "l1sgs", "flow3d has no ILU smoothers");
  }
  if (options.smoother == "jacobi" && options.coarse_solver == "chebyshev") {
    replace(*options.coarse_solver, "direct", "under a jacobi smoother, hypre fails to set it up");
  }
  for (std::string* relaxation : {&*options.smoother, &*options.coarse_solver}) {
    if (symmetric && (*relaxation == "fgs" || *relaxation == "bgs")) {
      replace(*relaxation, "sgs", "CG needs a symmetric cycle");
    }
    make_runnable(*relaxation, relaxations);
  }
  make_runnable(*options.coarsening, coarsenings);
  make_runnable(*options.interpolation, interpolations);
  if (*options.aggressive_levels > 0) {
    make_runnable(*options.aggressive_interpolation, aggressive_interpolations);
  }
}

int coarsening_number(const std::string& name) { return look_up(coarsenings, name).number; }

int interpolation_number(const std::string& name) { return look_up(interpolations, name).number; }

int aggressive_interpolation_number(const std::string& name) {
  return look_up(aggressive_interpolations, name).number;
}

int relaxation_number(const std::string& name) { return look_up(relaxations, name).number; }

}  // namespace flow3d::hypre
