#include "runtime/self_check.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "doctor/diagnosis.hpp"

namespace flow3d {

SelfCheck check_self(const doctor::Platform& platform, Extent extent) {
  const Stopwatch stopwatch;
  SelfCheck check;
  doctor::Diagnosis diagnosis;
  const auto is_native = [&](const doctor::Code& code) {
    return !platform.cards.empty() && judge(code, platform.cards.front().capability,
                                            platform.loading) == doctor::Verdict::native;
  };
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&check_self), &own);
  try {
    const doctor::Program program = extent == Extent::program
                                        ? doctor::read_running_program(is_native)
                                        : doctor::read_loaded_library(own.dli_fname, is_native);
    diagnosis = doctor::diagnose(program, platform);
  } catch (const std::runtime_error& error) {
    // The loader could use the file, so the run may well succeed.
    check.warnings.push_back(fmt::format("the libraries are not checked: {}", error.what()));
  }

  std::vector<std::string> faults;
  for (const doctor::Finding& finding : diagnosis.findings) {
    (finding.fatal ? faults : check.warnings).push_back(finding.text);
  }
  if (!faults.empty()) throw Error(ExitStatus::machine, fmt::to_string(fmt::join(faults, ".\n")));

  for (doctor::Library& library : diagnosis.libraries) {
    if (!library.groups.empty()) check.gpu_code.push_back(std::move(library));
  }
  check.seconds = stopwatch.seconds();
  return check;
}

}  // namespace flow3d
