#include "doctor/caveats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

std::string first_few(std::vector<std::string> names, const char* separator = ", ") {
  constexpr std::size_t most = 3;
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  const std::size_t others = names.size() - std::min(names.size(), most);
  names.resize(names.size() - others);
  if (others > 0) names.push_back(fmt::format("and {} more", others));
  return fmt::to_string(fmt::join(names, separator));
}

const char* what_to_give(Target target) {
  switch (target) {
    case Target::file:
      return "Python, and any program with plug-ins, loads its GPU code as it runs. Give the "
             "folder of its packages or its environment, or the running process with --pid";
    case Target::folder:
      return "Give the folder that holds the libraries, such as the whole environment, or the "
             "running "
             "process with --pid";
    case Target::process: break;
  }
  return "Ask again once it has loaded its GPU libraries, or give the folder that holds them";
}

/// The libraries that a folder lacks are often optional, or loaded by Python from another package.
std::vector<std::string> missing_gpu_libraries(const Program& program) {
  std::vector<std::string> names;
  for (const MissingLibrary& missing : program.missing) {
    if (owner_of_file(missing.name) != Owner::unknown && !comes_with_the_driver(missing.name))
      names.push_back(missing.name);
  }
  return names;
}

}  // namespace

bool any_judged(const std::vector<Library>& libraries) {
  return std::any_of(libraries.begin(), libraries.end(), [](const Library& library) {
    return library.verdict != Verdict::no_gpu_code && library.verdict != Verdict::unknown;
  });
}

std::vector<Finding> find_caveats(const std::string& name, Target target, const Program& program,
                                  const std::vector<Library>& libraries) {
  std::vector<Finding> caveats;
  const auto with_code = [&](bool nvidias) {
    return std::any_of(libraries.begin(), libraries.end(), [&](const Library& library) {
      return library.verdict != Verdict::no_gpu_code && (library.owner == Owner::nvidia) == nvidias;
    });
  };
  const bool is_nvidias = target == Target::file && libraries.front().owner == Owner::nvidia;
  if (!with_code(false) && !(is_nvidias && with_code(true))) {
    const char* found = with_code(true) ? "only NVIDIA's libraries were judged, since {} has no "
                                          "other GPU code. {}"
                                        : "nothing was judged, since {} has no GPU code. {}";
    caveats.push_back({false, "", fmt::format(fmt::runtime(found), name, what_to_give(target))});
  }

  const auto list = [&](const char* what, const std::vector<std::string>& names,
                        const char* separator = ", ") {
    if (!names.empty()) caveats.push_back({false, "", what + first_few(names, separator)});
  };
  std::vector<std::string> loaders;
  std::vector<std::string> unlinked;
  for (const Binary& binary : program.binaries) {
    if (binary.loads_kernels && binary.owner != Owner::nvidia) loaders.push_back(binary.path);
    if (binary.has_lto_objects) unlinked.push_back(binary.path);
  }
  list(
      "kernels that are loaded or compiled at run time cannot be judged, and these call for that: ",
      loaders);
  list("files of bare kernels were not judged, since their program chooses among them: ",
       program.loose_kernels);
  list("with link-time optimisation, GPU code shows only in the linked program, so give that for ",
       unlinked);
  list("some files were not judged: ", program.unread, "; ");
  if (target == Target::folder) {
    list("these libraries are needed but were not found, and so were not judged: ",
         missing_gpu_libraries(program));
  }
  return caveats;
}

}  // namespace flow3d::doctor
