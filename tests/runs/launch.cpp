#include "runs/launch.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

#include "core/config.hpp"

namespace flow3d::test {

Launch::Launch(const std::filesystem::path& deck, int ranks, const std::string& arguments) {
  // Paths reach the shell as variables, so that it never parses them.
  setenv("DECK", deck.c_str(), 1);
  setenv("FOLDER", folder.path().c_str(), 1);
  const std::string command = fmt::format(
      R"({} {} "$FLOW3D_PROGRAM" -i "$DECK" -o "$FOLDER" --final-state "$FOLDER/state.csv" {})"
      R"( >"$FOLDER/log" 2>"$FOLDER/errors")",
      setting("FLOW3D_LAUNCHER"), ranks, arguments);
  const int ended = std::system(command.c_str());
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
