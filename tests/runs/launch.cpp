#include "runs/launch.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

#include "core/config.hpp"

namespace flow3d::test {

namespace {

// Paths reach the shell as variables, so that it never parses them.
std::string flow3d_command(const std::filesystem::path& deck, const std::string& arguments) {
  setenv("DECK", deck.c_str(), 1);
  return R"("$FLOW3D_PROGRAM" -i "$DECK" -o "$FOLDER" --final-state "$FOLDER/state.csv" )" +
         arguments;
}

}  // namespace

Launch::Launch(const std::filesystem::path& deck, int ranks, const std::string& arguments)
    : Job(ranks, flow3d_command(deck, arguments)) {}

Job::Job(int ranks, const std::string& command) {
  setenv("FOLDER", folder.path().c_str(), 1);
  const std::string line = fmt::format(R"({} {} {} >"$FOLDER/log" 2>"$FOLDER/errors")",
                                       setting("FLOW3D_LAUNCHER"), ranks, command);
  const int ended = std::system(line.c_str());
  status = WIFEXITED(ended) ? WEXITSTATUS(ended) : -1;
  log = text_of(folder / "log");
  errors = text_of(folder / "errors");
}

std::vector<double> Launch::pressure() const {
  std::vector<double> values;
  for (const std::vector<double>& row : rows_of(folder / "state.csv")) values.push_back(row.at(4));
  return values;
}

std::vector<std::string> solvers() {
  if (config::has_hypre) return {"hypre", "kokkos"};
  return {"kokkos"};
}

}  // namespace flow3d::test
