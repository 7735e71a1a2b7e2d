#include "simulation/takeover.hpp"

#include <regex>

#include "output/outputs.hpp"
#include "sparse/files/files.hpp"

namespace flow3d {
namespace {

namespace fs = std::filesystem;

/// The entries of a folder named `before`, a cycle number and the regex `after`, keyed by cycle.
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
struct Plan {
  std::vector<Planned> histories;
  std::multimap<GlobalIndex, Planned> by_cycle{};

  void add_series(const fs::path& folder, const std::string& root) {
    histories.push_back({root + ".pvd", series_signature});
    for (const auto& [cycle, name] : numbered_in(folder / root, "", R"((\.vtm)?)"))
      by_cycle.emplace(cycle, Planned{fs::path(root) / name});
  }

  std::vector<Planned> in_order() const {
    std::vector<Planned> all = histories;
    for (const auto& [cycle, file] : by_cycle) all.push_back(file);
    return all;
  }
};

Plan plan_deck_outputs(const fs::path& folder, const Case& input, const std::string& run) {
  Plan plan{plan_step_files(input)};
  plan.histories.push_back({report_name, report_signature});
  for (const Statistics& task : input.statistics) {
    for (const Planned& file : plan_statistics(task, input)) plan.histories.push_back(file);
  }
  for (const Collection& collection : input.collections) {
    for (const std::string& file : collection.files) plan.histories.push_back({file + ".hdf5"});
  }
  for (const PlotOutput& plot : input.plots) {
    if (!fs::is_directory(folder / plot.root)) check_replaceable(folder / plot.root, false);
    plan.add_series(folder, plot.root);
  }
  for (const auto& [cycle, name] : numbered_restarts(folder, run))
    plan.by_cycle.emplace(cycle, Planned{name, restart_signature});
  return plan;
}

/// If the folder has no manifest, recognises an earlier run's files by their first bytes. That is
/// not possible for an HDF5 time history.
void add_by_content(const fs::path& folder, Plan& plan) {
  const std::regex restart(R"([^/]*_restart_([0-9]{9,10})\.root)");
  std::error_code ignored;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, ignored),
       end;
       entry != end; entry.increment(ignored)) {
    const fs::path path = entry->path();
    const std::string name = path.lexically_relative(folder);
    if (entry.depth() > 0 || fs::exists(path / report_name, ignored))
      entry.disable_recursion_pending();
    if (was_read(path)) continue;
    if (std::smatch match;
        std::regex_match(name, match, restart) && has_signature(path, restart_signature))
      plan.by_cycle.emplace(std::stoll(match[1]), Planned{name, restart_signature});
    if (entry.depth() == 0 && path.extension() == ".pvd" && has_signature(path, series_signature))
      plan.add_series(folder, path.stem());
    for (const char* header :
         {"step,time_s,well,control,", "step,time_s,condition,", "time_s,bhp_Pa,mass_rate_kg_s,",
          "time_s,min_pressure_Pa,", "time_s,withdrawal_kg_s,"}) {
      if (path.extension() == ".csv" && has_signature(path, header))
        plan.histories.push_back({name, header});
    }
  }
}

/// The outputs that the command line names: the final state and the dumped system.
std::vector<Planned> named_outputs(const RunOptions& options) {
  std::vector<Planned> named;
  if (!options.final_state.empty()) named.push_back({options.final_state, final_state_header});
  for (const char* suffix : {"_A.mtx", "_b.mtx"}) {
    if (!options.dump_prefix.empty())
      named.push_back({options.dump_prefix + suffix, matrix_files::signature});
  }
  return named;
}

/// The path relative to the folder, or empty if it lies outside.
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
  Plan plan = plan_deck_outputs(folder.path, input, run);
  const std::vector<Planned> of_deck = plan.in_order();
  if (manifest.lacks_list()) add_by_content(folder.path, plan);
  std::vector<Planned> planned = plan.in_order();
  for (const auto& [path, signature] : named_outputs(options)) {
    const std::string name = name_in(folder.path, path);
    const auto is_same = [&](const Planned& other) { return other.name == name; };
    if (std::any_of(of_deck.begin(), of_deck.end(), is_same))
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

void take_over(Folder& folder, const Problem& problem, const RunOptions& options,
               const std::optional<Restart>& restart) {
  Manifest& manifest = folder.manifest.value();
  bool histories_change = restart && has_steps_after(folder, restart->checkpoint.stepper.steps);
  for (const TimeHistory& history : problem.histories)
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
    // A folder without a manifest may still hold a run, which steps.csv then shows.
    if (folder.manifest->has_results() || has_steps_after(folder, -1)) return;
  }
  write_report(folder.path, report);
}

}  // namespace flow3d
