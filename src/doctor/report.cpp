#include "doctor/report.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/text.hpp"
#include "doctor/search.hpp"

namespace flow3d::doctor {
namespace {

namespace fs = std::filesystem;

/// Without a separator at its end.
fs::path tidy(const std::string& path) { return (fs::path(path) / "").parent_path(); }

Target kind_of(const std::string& path) {
  const fs::path given = tidy(path);
  if (given.parent_path() == "/proc" && parse_integer(given.filename().string()))
    return Target::process;
  std::error_code error;
  return fs::is_directory(path, error) ? Target::folder : Target::file;
}

Program read_target(const Entry& entry, const Platform& platform, const Progress& progress) {
  if (entry.target == Target::file) return read_program(entry.path);
  const Enough fits_all_cards = [&](const Code& code) {
    return std::all_of(platform.cards.begin(), platform.cards.end(), [&](const Card& card) {
      return judge(code, card.capability, platform.loading) == Verdict::native;
    });
  };
  const auto read = entry.target == Target::folder ? read_folder : read_process;
  return read(tidy(entry.path), fits_all_cards, progress);
}

/// Keeps the libraries with GPU code, and one finding on each that cannot run. One warning speaks
/// for all that need JIT.
void summarise(Entry& entry) {
  std::vector<Library>& libraries = entry.libraries;
  libraries.erase(std::remove_if(libraries.begin(), libraries.end(),
                                 [](const Library& library) { return library.groups.empty(); }),
                  libraries.end());
  std::sort(libraries.begin(), libraries.end(), [](const Library& a, const Library& b) {
    return std::tie(b.verdict, a.path) < std::tie(a.verdict, b.path);
  });

  std::vector<Finding> all = std::exchange(entry.findings, {});
  std::stable_partition(all.begin(), all.end(), [](const Finding& each) { return each.fatal; });
  std::set<std::string> named;
  bool jit_is_explained = false;
  for (const Finding& finding : all) {
    if (!finding.library.empty()) {
      if (!named.insert(finding.library).second) continue;
      if (!finding.fatal && std::exchange(jit_is_explained, true)) continue;
    }
    entry.findings.push_back(finding);
  }
}

Entry make_entry(const std::string& path, const Platform& platform, const Progress& progress) {
  Entry entry;
  entry.path = path;
  entry.target = kind_of(path);
  const Program program = read_target(entry, platform, progress);
  entry.binaries = program.binaries.size();
  // The files of a folder are not one program, so they may well have several MPIs.
  static_cast<Diagnosis&>(entry) = entry.target == Target::folder
                                       ? diagnose_gpu_code(program, platform)
                                       : diagnose(program, platform);

  const std::string name =
      entry.target == Target::process ? "process " + tidy(path).filename().string() : path;
  for (const Finding& caveat : find_caveats(name, entry.target, program, entry.libraries))
    entry.findings.push_back(caveat);
  if (entry.target != Target::file) summarise(entry);
  return entry;
}

}  // namespace

Report make_report(const std::vector<std::string>& paths, const Platform& platform,
                   const Progress& progress) {
  Report report{platform, {}, {}};
  if (paths.empty() && platform.cards.empty())
    report.findings.push_back({true, "", platform.trouble});
  if (const auto lack = find_lack_of_managed_access(platform)) report.findings.push_back(*lack);
  const std::optional<Finding> unsupported = find_unsupported_card(platform);
  if (unsupported) report.findings.push_back(*unsupported);

  std::set<std::string> said;
  for (const std::string& path : paths) {
    Entry& entry = report.files.emplace_back(make_entry(path, platform, progress));
    for (const Finding& finding : entry.findings) {
      if (said.insert(finding.text).second) report.findings.push_back(finding);
    }
    if (unsupported) entry.findings.push_back(*unsupported);
  }
  return report;
}

bool nothing_judged(const Report& report) {
  return !report.files.empty() &&
         std::none_of(report.files.begin(), report.files.end(),
                      [](const Entry& entry) { return any_judged(entry.libraries); });
}

}  // namespace flow3d::doctor
