#pragma once

// Many binaries at once: those under a folder, or those of a running process.

#include <filesystem>

#include "doctor/program.hpp"

namespace flow3d::doctor {

/// With the libraries that they need from elsewhere. Links are followed, unless they lead upwards.
Program read_folder(const std::filesystem::path& folder, const Enough& enough,
                    const Progress& progress);

/// All that it has loaded so far, plug-ins included. The process is given as /proc/ID.
Program read_process(const std::filesystem::path& process, const Enough& enough,
                     const Progress& progress);

}  // namespace flow3d::doctor
