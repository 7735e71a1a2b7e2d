#pragma once

// A file with the shared libraries that it brings along.

#include <string>
#include <vector>

#include "doctor/binary.hpp"

namespace flow3d::doctor {

struct MissingLibrary {
  std::string name;
  std::string needed_by;
};

struct Program {
  std::vector<Binary> binaries;  ///< The file itself, then its libraries in the order of loading.
  std::vector<MissingLibrary> missing;
  std::vector<std::string> unread;         ///< Of many files, why some could not be read.
  std::vector<std::string> loose_kernels;  ///< Files of GPU code alone.
};

/// Hears that so many files are done. The total is 0 while they are being sought.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// Looks for the libraries where ld.so(8) would in this environment, but runs nothing.
Program read_program(const std::string& path);

/// The same for several files, which have their real paths. Each library is read once.
Program read_programs(const std::vector<std::string>& paths, const Enough& enough,
                      const Progress& progress);

/// This process, with the libraries that it did load. Those opened later, as plug-ins, are left
/// out.
Program read_running_program(const Enough& enough);

/// The same, from one of its libraries down.
Program read_loaded_library(const std::string& path, const Enough& enough);

}  // namespace flow3d::doctor
