#include "runs/launch.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <pugixml.hpp>
#include <sys/wait.h>

#include <cstdlib>

#include "core/config.hpp"
#include "core/text.hpp"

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

std::string selected(const std::filesystem::path& path, const std::string& query) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_file(path.c_str())) << path;
  return pugi::xpath_query(query.c_str()).evaluate_string(document);
}

std::vector<double> plotted(const std::filesystem::path& series, double time,
                            const std::string& field) {
  const auto blocks =
      series.parent_path() / selected(series, fmt::format("//DataSet[@timestep={}]/@file", time));
  pugi::xml_document document;
  document.load_file(blocks.c_str());
  std::map<int, double> by_id;
  for (const pugi::xpath_node& file : document.select_nodes("//DataSet/@file")) {
    EXPECT_EQ(selected(blocks.parent_path() / file.attribute().value(),
                       "count(/VTKFile[@type='UnstructuredGrid']/UnstructuredGrid/Piece)"),
              "1");
    const auto array = [&](const std::string& name) {
      return split(selected(blocks.parent_path() / file.attribute().value(),
                            "//DataArray[@Name='" + name + "']"));
    };
    const std::vector<std::string> ids = array("localToGlobalMap");
    const std::vector<std::string> words = array(field);
    for (std::size_t k = 0; k < words.size(); ++k)
      by_id[std::stoi(ids.at(k))] = std::stod(words[k]);
  }
  std::vector<double> values;
  values.reserve(by_id.size());
  for (const auto& [id, value] : by_id) values.push_back(value);
  return values;
}

void expect_one_error(const Job& run, int status, const std::string& message) {
  EXPECT_EQ(run.status, status);
  EXPECT_THAT(run.errors, testing::HasSubstr(message));
  EXPECT_EQ(run.errors.find("error: "), run.errors.rfind("error: ")) << run.errors;
}

std::vector<std::string> solvers() {
  if (config::has_hypre) return {"hypre", "kokkos"};
  return {"kokkos"};
}

}  // namespace flow3d::test
