// The report as people read it.

#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "doctor/report.hpp"

namespace flow3d::doctor {
namespace {

std::string line(const std::string& label, const std::string& text) {
  return fmt::format("{:<17} {}\n", label, text);
}

std::string list(const std::vector<std::string>& targets) {
  return targets.empty() ? "none" : fmt::to_string(fmt::join(targets, " "));
}

std::string platform_text(const Platform& platform) {
  const std::optional<CudaVersion>& driver = platform.loading.driver;
  const bool supposed = platform.state == DriverState::not_asked;
  std::string text = line("driver", driver     ? "for CUDA " + dotted(*driver)
                                    : supposed ? "any that is new enough"
                                               : "none");
  if (platform.cards.empty()) text += line("GPU", "none");
  for (std::size_t i = 0; i < platform.cards.size(); ++i) {
    const Card& card = platform.cards[i];
    text += supposed ? line("GPU", fmt::format("sm_{}, as asked", card.capability))
                     : line(fmt::format("GPU {}", i),
                            fmt::format("{}: architecture {}", describe(card), card.capability));
  }
  return text;
}

std::string library_text(const Library& library) {
  std::string text = line(to_string(library.verdict), library.path);
  if (library.code.empty()) return text;
  text += line("  machine code", list(machine_code_targets(library.code)));
  text += line("  PTX", list(ptx_targets(library.code)));
  if (library.cuda > 0) text += line("  built with", "CUDA " + dotted(library.cuda) + " or later");
  if (library.groups.empty()) text += line("", "(none of it holds a kernel)");
  if (library.groups.size() < 2) return text;
  for (const Group& group : library.groups) {
    text += line("  " + to_string(group.verdict), describe_members(group));
    text += line("", fmt::format("machine code {}; PTX {}", list(machine_code_targets(group.code)),
                                 list(ptx_targets(group.code))));
  }
  return text;
}

std::string file_text(const Diagnosis& file) {
  std::string text;
  int others = 0;
  for (const Library& library : file.libraries) {
    if (text.empty() || !library.code.empty()) {
      text += library_text(library);
    } else if (!library.is_mpi) {
      ++others;
    }
  }
  for (const Library& library : file.libraries) {
    if (library.is_mpi) text += line("MPI", library.path);
  }
  if (others == 0) return text;
  return text + line(to_string(Verdict::no_gpu_code),
                     fmt::format("{} other librar{}", others, others == 1 ? "y" : "ies"));
}

/// For a library that does not run natively: what the objects at fault have.
std::string fault_text(const Library& library) {
  Code code;
  int at_fault = 0;
  int objects = 0;
  for (const Group& group : library.groups) {
    objects += group.objects;
    if (group.verdict != library.verdict) continue;
    code.insert(group.code.begin(), group.code.end());
    at_fault += group.objects;
  }
  const std::string part =
      at_fault < objects ? fmt::format("{} of its {} objects: ", at_fault, objects) : "";
  return line("", fmt::format("{}machine code {}; PTX {}", part, list(machine_code_targets(code)),
                              list(ptx_targets(code))));
}

/// A line for each library.
std::string summary_text(const Entry& entry) {
  const bool is_folder = entry.target == Target::folder;
  std::string text = line(is_folder ? "folder" : "process",
                          fmt::format("{}: {} of its {} binaries have GPU code", entry.path,
                                      entry.libraries.size(), entry.binaries));
  const std::string top = is_folder ? (std::filesystem::canonical(entry.path) / "").string() : "";
  for (const Library& library : entry.libraries) {
    text += line(to_string(library.verdict),
                 library.path.substr(starts_with(library.path, top) ? top.size() : 0));
    if (library.verdict == Verdict::jit || library.verdict == Verdict::cannot_run)
      text += fault_text(library);
  }
  return text;
}

const char* conclusion(const Report& report) {
  if (report.files.empty()) return "";
  if (any_fatal(report.findings)) {
    return report.platform.cards.empty()
               ? "\nTo judge these files for a card elsewhere, name it, as in --arch 120.\n"
               : "";
  }
  if (nothing_judged(report)) return "\nNothing was judged.\n";
  return report.findings.empty() ? "\nEverything can run.\n"
                                 : "\nNothing was found that cannot run.\n";
}

}  // namespace

std::string as_text(const Report& report) {
  std::string text = platform_text(report.platform);
  for (const Entry& entry : report.files) {
    text += "\n" + (entry.target == Target::file ? file_text(entry) : summary_text(entry));
  }
  for (const Finding& finding : report.findings) {
    text += fmt::format("\n{}: {}.\n", finding.fatal ? "error" : "warning", finding.text);
  }
  return text + conclusion(report);
}

}  // namespace flow3d::doctor
