#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <filesystem>

#include "core/config.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "doctor/report.hpp"

namespace {

using namespace flow3d;

doctor::Platform choose_platform(const std::optional<std::string>& arch,
                                 const std::optional<std::string>& driver) {
  if (!arch) return doctor::this_platform();
  const std::optional<int> capability = doctor::parse_capability(*arch);
  if (!capability) {
    throw bad_input(fmt::format("--arch is '{}'; give one compute capability, such as 120 or 12.0",
                                excerpt(*arch)));
  }
  if (!driver) return doctor::supposed_platform(*capability, std::nullopt);
  const std::optional<doctor::CudaVersion> version = doctor::parse_cuda_version(*driver);
  if (!version) {
    throw bad_input(fmt::format(
        "--driver is '{}'; give the 'CUDA Version' that nvidia-smi shows there, such as 12.8",
        excerpt(*driver)));
  }
  return doctor::supposed_platform(*capability, version);
}

/// Says nothing of a job that is small and quick.
doctor::Progress show_progress() {
  return [since = Stopwatch()](std::size_t done, std::size_t total) mutable {
    if (done % (total == 0 ? 20'000 : 1000) != 0 && since.seconds() < 2) return;
    since = {};
    fmt::print(stderr, "{}\n",
               total == 0 ? fmt::format("searched {} files", done)
                          : fmt::format("read {} of {} binaries", done, total));
  };
}

ExitStatus run(int argc, char** argv) {
  std::vector<std::string> files;
  std::vector<unsigned> processes;
  std::optional<std::string> arch;
  std::optional<std::string> driver;
  bool json = false;

  CLI::App app("Says whether programs and all their libraries can run on a GPU. Runs none of them.",
               "flow3d-doctor");
  app.set_version_flag("--version", fmt::format("flow3d-doctor {}", config::version));
  app.add_option(
         "PATH", files,
         "Programs, libraries, archives, objects, or folders of them; none: only this machine")
      ->type_name("");
  app.add_option("--pid", processes, "Judge all that this running process has loaded")
      ->allow_extra_args(false)
      ->type_name("ID");
  app.add_option("--driver", driver, "With --arch: the CUDA version of that machine's driver")
      ->type_name("12.8")
      ->needs(app.add_option("--arch", arch, "Judge for this card, and not for those present")
                  ->type_name("120"));
  app.add_flag("--json", json, "Print JSON");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    throw bad_input(fmt::format("{}; see flow3d-doctor --help", error.what()));
  }
  for (std::string& file : files) {
    if (parse_integer(file) > 0 && !std::filesystem::exists(file)) file.insert(0, "/proc/");
  }
  for (const unsigned id : processes) files.push_back(fmt::format("/proc/{}", id));
  if (arch && !driver && files.empty()) throw bad_input("--arch needs a file to judge");

  const doctor::Report report =
      doctor::make_report(files, choose_platform(arch, driver), show_progress());
  fmt::print("{}", json ? doctor::as_json(report) : doctor::as_text(report));
  if (std::fflush(stdout) != 0) throw Error(ExitStatus::machine, "cannot write the report");
  return doctor::any_fatal(report.findings) ? ExitStatus::machine : ExitStatus::done;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return static_cast<int>(run(argc, argv));
  } catch (const Error& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return static_cast<int>(error.status());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s (this is a bug in flow3d-doctor)\n", error.what());
    return static_cast<int>(ExitStatus::bug);
  }
}
