#include "doctor/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

constexpr std::size_t names_to_list = 4;

std::string owners_of(const Group& group) {
  std::vector<std::string> names;
  for (const Owner owner : group.owners) {
    if (owner != Owner::unknown) names.push_back(to_string(owner));
  }
  return fmt::to_string(fmt::join(names, " and "));
}

/// The library, or the part of it, that a finding is about.
std::string subject(const Library& library, const Group& group) {
  if (library.groups.size() > 1) {
    return fmt::format("part of {} ({})", library.path, describe_members(group));
  }
  if (library.owner == Owner::nvidia || owners_of(group).empty()) return library.path;
  if (library.owner == Owner::unknown) {
    return fmt::format("{} (with objects of {})", library.path, owners_of(group));
  }
  return fmt::format("{} ({})", to_string(library.owner), library.path);
}

std::string card_in_words(const Card& card) {
  if (card.name.empty()) return fmt::format("sm_{}", card.capability);
  return fmt::format("the {}, which is sm_{}", card.name, card.capability);
}

std::string holdings(const Code& code) {
  const auto list = [](const char* form, const std::vector<std::string>& targets) {
    return targets.empty() ? fmt::format("no {}", form)
                           : fmt::format("{} for {}", form, fmt::join(targets, ", "));
  };
  return list("machine code", machine_code_targets(code)) + " and " +
         list("PTX", ptx_targets(code));
}

/// The folder below site-packages, if the file is in one.
std::string python_package(const std::filesystem::path& file) {
  std::filesystem::path above;
  for (const std::filesystem::path& part : file.parent_path()) {
    if (above == "site-packages" || above == "dist-packages") return part.stem();
    above = part;
  }
  return "";
}

std::string rebuilding(const Library& library, const Group& group) {
  if (const std::string package = python_package(library.path);
      !package.empty() && library.owner != Owner::nvidia) {
    return fmt::format("Install a build of the Python package {} that supports sm_{}", package,
                       group.card.capability);
  }
  std::vector<std::string> sentences;
  for (const Owner owner : group.owners) {
    sentences.push_back(how_to_rebuild(owner, group.card.capability));
  }
  return fmt::to_string(fmt::join(sentences, ". "));
}

/// What to say of code that does fit the card, up to where rebuilding is offered; or nothing.
std::string alternative(const Group& group, const Loading& loading) {
  if (group.verdict == Verdict::jit) {
    return ". The driver compiles that at first use, and in every run if its cache is off or not "
           "kept. To avoid the wait,";
  }
  const auto runs = [&](const Loading& other) {
    return judge(group.code, group.card.capability, other) != Verdict::cannot_run;
  };
  if (!runs({})) return "";
  if (!runs({std::nullopt, loading.machine_code, loading.ptx})) {
    return fmt::format(", and {} is set. Unset it, or else",
                       loading.machine_code ? "CUDA_DISABLE_PTX_JIT" : "CUDA_FORCE_PTX_JIT");
  }
  return fmt::format(
      ", but that PTX is from CUDA {0}, too new for a driver for CUDA {1}. Install a driver for "
      "CUDA {0}, or else",
      dotted(newest_cuda(group.code)), dotted(loading.driver.value_or(0)));
}

Finding misfit(const Library& library, const Group& group, const Loading& loading) {
  const bool fatal = group.verdict == Verdict::cannot_run;
  const std::string fact = fmt::format("{} {} on {}: it has {}", subject(library, group),
                                       fatal ? "cannot run" : "runs by JIT",
                                       card_in_words(group.card), holdings(group.code));
  std::string cure = rebuilding(library, group);
  const std::string other = alternative(group, loading);
  if (!other.empty()) cure[0] = static_cast<char>(std::tolower(cure[0]));
  return {fatal, library.path, fmt::format("{}{} {}", fact, other.empty() ? "." : other, cure)};
}

void find_misfits(const Platform& platform, Diagnosis& diagnosis) {
  const std::vector<Library>& libraries = diagnosis.libraries;
  const auto old = std::find_if(libraries.begin(), libraries.end(), [&](const Library& library) {
    return driver_is_too_old(library, platform);
  });
  if (old != libraries.end()) {
    diagnosis.findings.push_back(
        {true, old->path,
         fmt::format(
             "the driver is too old: it supports CUDA {0}, and {1} was built with CUDA {2}. "
             "Install a driver for CUDA {2} or later, or rebuild with CUDA {0}",
             dotted(*platform.loading.driver), old->path, dotted(old->cuda))});
  }
  for (const Library& library : libraries) {
    if (driver_is_too_old(library, platform)) continue;
    for (const Group& group : library.groups) {
      if (group.verdict != Verdict::jit && group.verdict != Verdict::cannot_run) continue;
      diagnosis.findings.push_back(misfit(library, group, platform.loading));
    }
  }
}

void find_missing(const Program& program, std::vector<Finding>& findings) {
  for (const MissingLibrary& missing : program.missing) {
    if (comes_with_the_driver(missing.name)) continue;  // Its absence is told apart.
    findings.push_back(
        {true, missing.needed_by,
         fmt::format("{} needs {}, which is not found. Install it, or add its folder to "
                     "LD_LIBRARY_PATH",
                     missing.needed_by, missing.name)});
  }
}

/// A shared library's path, and who asks for it.
std::string with_users(const Program& program, const Binary& library) {
  const std::string name = std::filesystem::path(library.path).filename();
  std::vector<std::string> users;
  for (const Binary& user : program.binaries) {
    if (contains(user.linkage.needed, name) ||
        contains(user.linkage.needed, library.linkage.soname))
      users.push_back(user.path);
  }
  if (users.empty()) return library.path;
  return fmt::format("{} (for {})", library.path, fmt::join(users, ", "));
}

/// Both widths have the same names, so the loader binds every call to the first.
void find_second_blas(const Program& program, std::vector<Finding>& findings) {
  std::map<int, std::string> by_width;
  for (const Binary& blas : program.binaries) {
    if (blas.blas_bits != 0) by_width.emplace(blas.blas_bits, with_users(program, blas));
  }
  if (by_width.size() < 2) return;
  findings.push_back(
      {false, "",
       fmt::format(
           "two BLAS meet in one program: {} has 32-bit integers, and {} "
           "64-bit ones. If both are called, it will crash: rebuild one's users on the other",
           by_width[32], by_width[64])});
}

/// The loader binds every call to the first MPI, so whoever was compiled for the other one breaks.
void find_second_mpi(const Program& program, std::vector<Finding>& findings) {
  std::vector<std::string> mpis;
  for (const Binary& mpi : program.binaries) {
    if (mpi.is_mpi) mpis.push_back(with_users(program, mpi));
  }
  if (mpis.size() < 2) return;
  findings.push_back(
      {true, "",
       fmt::format("two MPIs meet in one program: {}. Rebuild them all with the same mpicc",
                   fmt::join(mpis, " and "))});
}

}  // namespace

std::string describe_members(const Group& group) {
  std::string text = fmt::format("{} object{}", group.objects, group.objects == 1 ? "" : "s");
  if (const std::string owners = owners_of(group); !owners.empty()) text += " of " + owners;
  const std::size_t listed = std::min(group.names.size(), names_to_list);
  for (std::size_t i = 0; i < listed; ++i) text += (i == 0 ? ": " : ", ") + group.names[i];
  if (listed > 0 && static_cast<int>(listed) < group.objects) text += ", ...";
  return text;
}

Diagnosis diagnose_gpu_code(const Program& program, const Platform& platform) {
  Diagnosis diagnosis;
  bool needs_gpu = false;
  for (const Binary& binary : program.binaries) {
    needs_gpu |= !diagnosis.libraries.emplace_back(examine(binary, platform)).groups.empty();
  }
  if (needs_gpu && !platform.trouble.empty()) {
    diagnosis.findings.push_back({true, "", platform.trouble});
  }
  find_misfits(platform, diagnosis);
  return diagnosis;
}

Diagnosis diagnose(const Program& program, const Platform& platform) {
  Diagnosis diagnosis = diagnose_gpu_code(program, platform);
  find_missing(program, diagnosis.findings);
  find_second_mpi(program, diagnosis.findings);
  find_second_blas(program, diagnosis.findings);
  return diagnosis;
}

std::optional<Finding> find_unsupported_card(const Platform& platform) {
  if (platform.state != DriverState::not_asked || !platform.loading.driver) return std::nullopt;
  const CudaVersion driver = *platform.loading.driver;
  const int capability = platform.cards.front().capability;
  const auto [first, last] = drivers_for(capability);
  if (first <= driver && driver <= last) return std::nullopt;
  const bool old = driver < first;
  return Finding{true, "",
                 fmt::format("the driver is too {} for the card: one for CUDA {} does not know "
                             "sm_{}, so nothing can run. Install a driver for CUDA {} or {}",
                             old ? "old" : "new", dotted(driver), capability,
                             dotted(old ? first : last), old ? "later" : "earlier")};
}

std::optional<Finding> find_lack_of_managed_access(const Platform& platform) {
  for (const Card& card : platform.cards) {
    if (card.concurrent_managed_access) continue;
    return Finding{false, "",
                   fmt::format("the {} lacks concurrent managed access here, as on WSL2. If your "
                               "hypre has unified memory, it fails with 'invalid device ordinal': "
                               "build it with -DHYPRE_ENABLE_UNIFIED_MEMORY=OFF",
                               card.name)};
  }
  return std::nullopt;
}

bool any_fatal(const std::vector<Finding>& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Finding& finding) { return finding.fatal; });
}

}  // namespace flow3d::doctor
