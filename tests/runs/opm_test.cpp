// Decks with wells, against OPM Flow's answers and those of a separate calculation.

#include <gtest/gtest.h>

#include "core/file_bytes.hpp"
#include "runs/launch.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

struct Answers {
  std::string prefix;
  double pressure_tolerance;
  double rate_tolerance;
};
const Answers by_flow{"flow_", 2000, 1e-3};
const Answers by_linear_laws{"linear_", 50, 1e-5};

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

class Opm : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(cases_)) GTEST_SKIP() << cases_ << " is absent";
  }

  /// The case's deck, with one more output.
  std::string deck_of(const std::string& name) const {
    fs::create_directory_symlink(fs::absolute(cases_ / name / "tables"), scratch_ / "tables");
    const std::string text =
        replaced(text_of(cases_ / name / (name + ".xml")), "<Outputs>",
                 R"(<Outputs><VTK name="check" format="ascii" outputRegionType="cell"
      onlyPlotSpecifiedFieldNames="1" fieldNames="{ pressure, localToGlobalMap }"/>)");
    return replaced(text, "<PeriodicEvent",
                    R"(<PeriodicEvent name="check" target="/Outputs/check"/><PeriodicEvent)");
  }

  void compare(const std::string& name, const Answers& answers, const Launch& run) const {
    ASSERT_EQ(run.status, 0) << run.errors;
    compare_wells(cases_ / name, answers, run);
    compare_pressures(cases_ / name, answers, run);
  }

  fs::path cases_ = fs::path(setting("FLOW3D_REFERENCE_DIR")) / "reference/opm";
  Scratch scratch_;
};

TEST_F(Opm, TheBenchmarksLooseTolerancesStillMatchFlow) {
  std::string text = replaced(deck_of("spe10_layer85"), "1.0e-10", "1e-3");
  text = replaced(text, R"(directParallel="0")",
                  R"(solverType="cg" preconditionerType="amg" krylovTol="3e-3")");

  compare("spe10_layer85", by_flow, Launch(scratch_.write("deck.xml", text), 1));
}

class OpmCases : public Opm,
                 public testing::WithParamInterface<std::tuple<std::string, std::string, int>> {};

TEST_P(OpmCases, MeetBothRowsOfTolerances) {
  const auto& [name, solver, ranks] = GetParam();

  const Launch run(scratch_.write("deck.xml", deck_of(name)), ranks, "--solver " + solver);

  compare(name, by_flow, run);
  compare(name, by_linear_laws, run);
  EXPECT_NEAR(run.report()["mass_balance_error"], 0, 1e-10);
}

const auto cases = testing::Values("box_gravity_bhp", "rate_to_bhp", "spe10_layer85");
INSTANTIATE_TEST_SUITE_P(Each, OpmCases,
                         testing::Combine(cases, testing::ValuesIn(solvers()),
                                          testing::Values(1, 3)));

class OpmGrids : public OpmCases {};

TEST_P(OpmGrids, MeetBothRowsOfTolerances) {
  const auto& [name, solver, ranks] = GetParam();
  for (const fs::path& path : fs::directory_iterator(cases_ / "../corner-point" / name))
    scratch_.write(path.extension() == ".xz" ? path.stem() : path.filename(),
                   std::string(decompressed(map_file(path)).bytes));

  const Launch run(scratch_ / (name + ".xml"), ranks, "--solver " + solver);

  ASSERT_EQ(run.status, 0) << run.errors;
  const std::vector<std::vector<double>> ours = rows_of(run.folder / "state.csv");
  for (const auto& [answers, in_cells] :
       {std::pair(Answers{"flow_", 1500, 3e-4}, 300), std::pair(by_linear_laws, 50)}) {
    compare_wells(scratch_.path(), answers, run);
    const auto theirs = rows_of(scratch_ / (answers.prefix + "pressure.csv"));
    ASSERT_EQ(ours.size(), theirs.size());
    for (std::size_t k = 0; k < ours.size(); ++k)
      ASSERT_NEAR(ours[k].back(), theirs[k].back(), in_cells) << ours[k][0];
  }
}

INSTANTIATE_TEST_SUITE_P(Each, OpmGrids,
                         testing::Combine(testing::Values("faulted_dome", "reek"),
                                          testing::ValuesIn(solvers()), testing::Values(1, 3)));

}  // namespace
}  // namespace flow3d::test
