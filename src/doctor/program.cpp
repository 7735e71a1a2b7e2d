#include "doctor/program.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/files.hpp"
#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

namespace fs = std::filesystem;
using Folders = std::vector<fs::path>;

/// Where a library is, or nothing. It is given the folders that the loader would try first.
using Finder = std::function<std::string(const std::string& name, const Folders& folders)>;

/// An empty entry of the list means the current folder.
Folders folders_of(const std::string& list, const fs::path& origin) {
  Folders folders;
  for (std::size_t begin = 0, end = 0; !list.empty() && end != std::string::npos; begin = end + 1) {
    end = list.find(':', begin);
    std::string folder = list.substr(begin, end - begin);
    for (const std::string_view token : {"$ORIGIN", "${ORIGIN}"}) {
      if (starts_with(folder, token)) folder.replace(0, token.size(), origin.string());
    }
    folders.emplace_back(folder.empty() ? "." : folder);
  }
  return folders;
}

Folders operator+(Folders first, const Folders& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The paths that ldconfig has recorded for this name, in the format of glibc 2.2 and later.
std::vector<fs::path> cached_paths(std::string_view cache, const std::string& name) {
  struct Entry {
    std::uint32_t flags, name, path, kernel;
    std::uint64_t hardware;
  };
  constexpr std::size_t count_offset = 20;
  constexpr std::size_t entries_offset = 48;

  // Before glibc 2.32, a table in an older format comes first.
  cache.remove_prefix(std::min(cache.find("glibc-ld.so.cache1.1"), cache.size()));
  const auto text = [&](std::size_t at) {
    return cache.substr(std::min(at, cache.size()), cache.find('\0', at) - at);
  };
  std::vector<fs::path> paths;
  const std::size_t count = cache.empty() ? 0 : record_at<std::uint32_t>(cache, count_offset);
  for (std::size_t i = 0; i < count; ++i) {
    const auto entry = record_at<Entry>(cache, entries_offset + i * sizeof(Entry));
    if (text(entry.name) == name) paths.emplace_back(text(entry.path));
  }
  return paths;
}

/// Adds the libraries of the last binary, bar those among `files`. Breadth first, as the loader
/// goes. It loads one library of each name.
void follow(Program& program, std::set<fs::path>& files, const Finder& find, const Enough& enough) {
  const std::size_t start = program.binaries.size() - 1;
  const fs::path first = fs::canonical(program.binaries[start].path);
  const char* variable = std::getenv("LD_LIBRARY_PATH");
  const Folders from_environment =
      folders_of(variable != nullptr ? variable : "", first.parent_path());

  std::set<std::string> names{program.binaries[start].linkage.soname};
  files.insert(first);
  std::vector<Folders> inherited(1);  // For each binary, the RPATHs of those that led to it.
  for (std::size_t i = start; i < program.binaries.size(); ++i) {
    const std::string user = program.binaries[i].path;
    const Linkage linkage = program.binaries[i].linkage;
    const fs::path origin = (i == start ? first : fs::absolute(user)).parent_path();
    // A RUNPATH replaces the RPATHs, comes after the environment, and is not handed down.
    const bool has_runpath = !linkage.runpath.empty();
    const Folders rpaths =
        folders_of(has_runpath ? "" : linkage.rpath, origin) + inherited[i - start];
    const Folders folders = has_runpath ? from_environment + folders_of(linkage.runpath, origin)
                                        : rpaths + from_environment;
    for (const std::string& name : linkage.needed) {
      if (!names.insert(name).second) continue;
      const std::string found = find(name, folders);
      if (found.empty()) {
        program.missing.push_back({name, user});
      } else if (files.insert(fs::canonical(found)).second) {
        program.binaries.push_back(read_binary(found, enough));
        names.insert(program.binaries.back().linkage.soname);
        inherited.push_back(rpaths);
      }
    }
  }
}

Program follow(const std::string& path, const Finder& find, const Enough& enough = {}) {
  Program program;
  program.binaries.push_back(read_binary(path));
  std::set<fs::path> files;
  follow(program, files, find, enough);
  return program;
}

/// Without .. in it, but still under the name by which it was found, as $ORIGIN needs.
std::string tidied(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

/// Searches as ld.so does, for libraries of that processor.
Finder finder_for(int processor) {
  const fs::path cache_file = "/etc/ld.so.cache";
  static const std::string cache = fs::exists(cache_file) ? read_file(cache_file, 1U << 26U) : "";
  return [processor](const std::string& name, const Folders& folders) {
    std::vector<fs::path> places;
    if (name.find('/') != std::string::npos) {
      places = {name};
    } else {
      for (const fs::path& folder : folders) places.push_back(folder / name);
      places = places + cached_paths(cache, name);
      for (const fs::path folder : {"/lib64", "/usr/lib64", "/lib", "/usr/lib"})
        places.push_back(folder / name);
    }
    for (const fs::path& place : places) {
      if (processor_of(place) == processor) return tidied(place);
    }
    return std::string();
  };
}

}  // namespace

Program read_program(const std::string& path) {
  return follow(path, finder_for(processor_of(path)));
}

Program read_programs(const std::vector<std::string>& paths, const Enough& enough,
                      const Progress& progress) {
  Program all;
  std::set<fs::path> files;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    progress(k + 1, paths.size());
    if (!files.insert(paths[k]).second) continue;
    try {
      all.binaries.push_back(read_binary(paths[k], enough));
      follow(all, files, finder_for(processor_of(paths[k])), enough);
    } catch (const std::runtime_error& error) {
      all.unread.emplace_back(error.what());
    }
  }

  // One that its user does not find may be among the files all the same.
  std::set<std::string> present;
  for (const Binary& binary : all.binaries) present.insert(binary.linkage.soname);
  const auto is_present = [&](const MissingLibrary& each) { return present.count(each.name) > 0; };
  all.missing.erase(std::remove_if(all.missing.begin(), all.missing.end(), is_present),
                    all.missing.end());
  return all;
}

Program read_loaded_library(const std::string& path, const Enough& enough) {
  const auto find_loaded = [](const std::string& name, const Folders& /*folders*/) {
    void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) return std::string();
    const link_map* library = nullptr;
    dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
    dlclose(handle);
    return tidied(library->l_name);
  };
  Program program = follow(path, find_loaded, enough);
  program.missing.clear();  // It runs, so the loader found a stand-in for each.
  return program;
}

Program read_running_program(const Enough& enough) {
  Program program = read_loaded_library("/proc/self/exe", enough);
  program.binaries[0].path = fs::read_symlink("/proc/self/exe");
  return program;
}

}  // namespace flow3d::doctor
