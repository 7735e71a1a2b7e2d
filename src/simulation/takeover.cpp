#include "simulation/takeover.hpp"

#include <regex>

#include "output/final_state.hpp"
#include "output/statistics.hpp"
#include "sparse/market/market.hpp"

namespace flow3d {
namespace {

namespace fs = std::filesystem;

/// By their cycles. They are the entries of a folder whose names have the cycle between two texts.
std::multimap<GlobalIndex, std::string> numbered_in(const fs::path& folder,
                                                    const std::string& before,
                                                    const std::string& after) {
  const std::regex pattern("([0-9]{6,10})" + after);
  std::multimap<GlobalIndex, std::string> found;
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(folder, ignored)) {
    const std::string name = path.filename();
    std::smatch match;
    if (name.rfind(before, 0) == 0 &&
        std::regex_match(name.begin() + static_cast<int>(before.size()), name.end(), match,
                         pattern))
      found.emplace(std::stoll(match[1]), name);
  }
  return found;
}

std::multimap<GlobalIndex, std::string> numbered_restarts(const fs::path& folder,
                                                          const std::string& run) {
  return numbered_in(folder, run + "_restart_", R"(\.root)");
}

/// The histories, and then those plots and restarts that exist, in the order of their cycles.
std::vector<Planned> plan_deck_outputs(const fs::path& folder, const Case& input,
                                       const std::string& run) {
  std::vector<Planned> planned = plan_step_files(input);
  planned.push_back({report_name, report_signature});
  for (const Statistics& task : input.statistics) {
    for (const Planned& file : plan_statistics(task, input)) planned.push_back(file);
  }
  for (const Collection& collection : input.collections) {
    for (const std::string& file : collection.files) planned.push_back({file + ".hdf5"});
  }
  std::multimap<GlobalIndex, Planned> by_cycle;
  for (const PlotOutput& plot : input.plots) {
    planned.push_back({plot.root + ".pvd"});
    if (!fs::is_directory(folder / plot.root)) check_replaceable(folder / plot.root, false);
    for (const auto& [cycle, name] : numbered_in(folder / plot.root, "", R"((\.vtm)?)"))
      by_cycle.emplace(cycle, Planned{plot.root + "/" + name});
  }
  for (const auto& [cycle, name] : numbered_restarts(folder, run))
    by_cycle.emplace(cycle, Planned{name, restart_signature});
  for (const auto& [cycle, file] : by_cycle) planned.push_back(file);
  return planned;
}

/// Those of the command line, by their paths.
std::vector<Planned> named_outputs(const RunOptions& options) {
  std::vector<Planned> named;
  if (!options.final_state.empty()) named.push_back({options.final_state, final_state_header});
  for (const char* suffix : {"_A.mtx", "_b.mtx"}) {
    if (!options.dump_prefix.empty())
      named.push_back({options.dump_prefix + suffix, market::signature});
  }
  return named;
}

/// Its name within the folder, or nothing if it lies elsewhere.
std::string name_in(const fs::path& folder, const fs::path& path) {
  std::error_code ignored;
  const fs::path parent = fs::weakly_canonical(fs::absolute(path).parent_path(), ignored);
  const fs::path name = (parent / path.filename()).lexically_relative(fs::canonical(folder));
  return name.empty() || *name.begin() == ".." ? "" : name.string();
}

}  // namespace

void reserve_outputs(Folder& folder, const Case& input, const RunOptions& options,
                     const std::string& run) {
  Manifest& manifest = folder.manifest.emplace(folder.path);
  std::vector<Planned> planned = plan_deck_outputs(folder.path, input, run);
  for (const auto& [path, signature] : named_outputs(options)) {
    const std::string name = name_in(folder.path, path);
    const auto is_same = [&](const Planned& other) { return other.name == name; };
    if (std::any_of(planned.begin(), planned.end(), is_same))
      throw bad_input(path + " is another of the run's outputs; give each a file of its own");
    check_replaceable(path, has_signature(path, signature));
    make_folder(fs::absolute(path).parent_path());
    const WholeFile trial(path);
    if (!name.empty()) planned.push_back({name, signature});
  }
  manifest.check(planned);
}

std::vector<fs::path> restarts_in(const fs::path& folder, const std::string& run) {
  std::vector<fs::path> paths;
  for (const auto& [cycle, name] : numbered_restarts(folder, run)) paths.push_back(folder / name);
  std::reverse(paths.begin(), paths.end());
  return paths;
}

void take_over(Folder& folder, const Scene& scene, const RunOptions& options,
               const std::optional<Restart>& restart) {
  Manifest& manifest = folder.manifest.value();
  bool histories_change = restart && has_steps_after(folder, restart->checkpoint.stepper.steps);
  for (const TimeHistory& history : scene.histories)
    histories_change = history.forget_other_records(folder.bookmarks) || histories_change;

  const std::string own_restart = restart ? manifest.find_restart(restart->path) : "";
  if (own_restart.empty()) {
    manifest.begin_anew(options.earlier, restart ? restart->path : "");
  } else {
    manifest.go_back_to(own_restart, options.earlier, histories_change);
  }
  claim(folder, report_name);
  for (const Planned& output : named_outputs(options)) {
    const std::string name = name_in(folder.path, output.name);
    if (name.empty()) continue;
    make_folder(claim(folder, name).parent_path());
  }
}

void report_failure(Folder& folder, const Report& report) {
  if (!folder.manifest) folder.manifest.emplace(folder.path);
  if (!folder.manifest->has_begun()) {
    folder.manifest->check({{report_name, report_signature}});
    // A folder without a list may still hold a run, and steps.csv is the first sign of one.
    if (folder.manifest->has_results() || has_steps_after(folder, -1)) return;
  }
  write_report(folder.path, report);
}

}  // namespace flow3d
