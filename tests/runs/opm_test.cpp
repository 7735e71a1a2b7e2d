// Three decks with wells, against OPM Flow's answers and those of a separate calculation.

#include <gtest/gtest.h>

#include "runs/launch.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

struct Answers {
  std::string prefix;
  double pressure_tolerance;
  double rate_tolerance;
};
const std::vector<Answers> both_answers = {{"flow_", 2000, 1e-3}, {"linear_", 50, 1e-5}};

void compare_wells(const fs::path& folder, const Answers& answers, const Launch& run) {
  std::map<std::pair<double, std::string>, Record> ours;
  for (const Record& row : records_of(run.folder / "wells.csv"))
    ours[{row["step"], row.text.at("well")}] = row;
  const std::vector<Record> theirs = records_of(folder / (answers.prefix + "wells.csv"));
  ASSERT_EQ(ours.size(), theirs.size());

  for (const Record& expected : theirs) {
    const Record& row = ours.at({expected["step"], expected.text.at("well")});
    EXPECT_EQ(row["time_s"], expected["time_s"]);
    EXPECT_EQ(row.text.at("control"), expected.text.at("control"));
    EXPECT_NEAR(row["bhp_Pa"], expected["bhp_Pa"], answers.pressure_tolerance);
    for (const char* rate : {"surface_rate_m3_s", "mass_rate_kg_s"})
      EXPECT_NEAR(row[rate] / expected[rate], 1, answers.rate_tolerance);
  }
}

/// The rows are in the order of the cells' ids.
void compare_pressures(const fs::path& folder, const Answers& answers, const Launch& run) {
  const std::vector<Record> cells = records_of(folder / (answers.prefix + "pressure.csv"));
  for (const auto& [column, first_value] : cells.front().text) {
    if (column.size() == 1) continue;
    const std::vector<double> p =
        plotted(run.folder / "check.pvd", std::stod(column.substr(2)), "pressure");
    ASSERT_EQ(p.size(), cells.size());
    double largest = 0;
    for (std::size_t id = 0; id < p.size(); ++id)
      largest = std::max(largest, std::abs(p[id] - cells[id][column]));
    EXPECT_LT(largest, answers.pressure_tolerance) << answers.prefix << column;
  }
}

class Opm : public testing::TestWithParam<std::tuple<std::string, std::string, int>> {};

TEST_P(Opm, MeetsBothRowsOfTolerances) {
  const auto& [name, solver, ranks] = GetParam();
  const fs::path folder = fs::path(setting("FLOW3D_REFERENCE_DIR")) / "reference/opm" / name;
  if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
  const Scratch scratch;
  fs::copy(folder / "tables", scratch / "tables");
  std::string text = text_of(folder / (name + ".xml"));
  text = replaced(text, "<Outputs>",
                  R"(<Outputs><VTK name="check" format="ascii" outputRegionType="cell"
      onlyPlotSpecifiedFieldNames="1" fieldNames="{ pressure, localToGlobalMap }"/>)");
  text = replaced(text, "<PeriodicEvent",
                  R"(<PeriodicEvent name="check" target="/Outputs/check"/><PeriodicEvent)");

  const Launch run(scratch.write("deck.xml", text), ranks, "--solver " + solver);

  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_NEAR(run.report()["mass_balance_error"], 0, 1e-10);
  for (const Answers& answers : both_answers) {
    compare_wells(folder, answers, run);
    compare_pressures(folder, answers, run);
  }
}

const auto cases = testing::Values("box_gravity_bhp", "rate_to_bhp", "spe10_layer85");
INSTANTIATE_TEST_SUITE_P(Each, Opm,
                         testing::Combine(cases, testing::ValuesIn(solvers()),
                                          testing::Values(1, 3)));

}  // namespace
}  // namespace flow3d::test
