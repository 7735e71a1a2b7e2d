#pragma once

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "core/config.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {

inline void add_memory_flag(CLI::App& app, Checks& checks) {
  app.add_flag_callback(
      "--no-memory-check", [&] { checks.memory = false; },
      "Ask the GPU for more memory than it has free, which WSL2 grants");
}

/// False if the arguments only ask for help or the version, which this logs.
inline bool parse(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", fmt::format("{} {}", app.get_name(), config::version));
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::CallForVersion& version) {
    log_line("{}", version.what());
  } catch (const CLI::CallForHelp&) {
    log_line("{}", app.help());
  } catch (const CLI::ParseError& error) {
    throw bad_input(fmt::format("{}; see {} --help", error.what(), app.get_name()));
  }
  return false;
}

}  // namespace flow3d
