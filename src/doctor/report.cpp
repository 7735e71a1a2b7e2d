#include "doctor/report.hpp"

#include <fmt/format.h>

#include <algorithm>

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

}  // namespace

Report make_report(const std::vector<std::string>& files, const Platform& platform) {
  Report report{platform, {}, {}};
  if (files.empty() && platform.cards.empty())
    report.findings.push_back({true, "", platform.trouble});
  if (const auto lack = find_lack_of_managed_access(platform)) report.findings.push_back(*lack);
  for (const std::string& file : files) {
    report.files.push_back(diagnose(read_program(file), platform));
    for (const Finding& finding : report.files.back().findings) {
      const auto same = [&](const Finding& other) { return other.text == finding.text; };
      if (std::none_of(report.findings.begin(), report.findings.end(), same)) {
        report.findings.push_back(finding);
      }
    }
  }
  return report;
}

std::string as_text(const Report& report) {
  std::string text = platform_text(report.platform);
  for (const Diagnosis& file : report.files) text += "\n" + file_text(file);
  for (const Finding& finding : report.findings) {
    text += fmt::format("\n{}: {}.\n", finding.fatal ? "error" : "warning", finding.text);
  }
  if (report.platform.cards.empty() && any_fatal(report.findings) && !report.files.empty()) {
    text += "\nTo judge these files for a card elsewhere, name it, as in --arch 120.\n";
  }
  if (!report.files.empty() && !any_fatal(report.findings)) {
    text += report.findings.empty() ? "\nEverything can run.\n"
                                    : "\nNothing was found that cannot run.\n";
  }
  return text;
}

}  // namespace flow3d::doctor
