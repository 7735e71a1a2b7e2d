// The doublet of inputs/, as a user runs it.

#include "runs/launch.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

class Doublet : public testing::Test {
 protected:
  /// On a coarse mesh, with a restart every 20 years.
  fs::path deck(const std::string& from = "", const std::string& to = "") const {
    std::string text = own_deck("doublet.xml");
    for (
        const auto& [fine, coarse] : std::vector<std::pair<std::string, std::string>>{
            {"{ 4, 38, 5 }", "{ 2, 11, 2 }"},
            {"{ 4, 25, 4 }", "{ 2, 5, 2 }"},
            {"{ 4, 3, 4 }", "{ 2, 2, 2 }"},
            {"1 [year]", "5 [year]"},
            {R"(<VTK name="plots")",
             R"(<Restart name="restarts"/><VTK format="ascii" plotLevel="2" name="plots")"},
            {"<PeriodicEvent",
             R"(<PeriodicEvent name="r" timeFrequency="20 [year]" target="/Outputs/restarts"/><PeriodicEvent)"},
            {from, to}})
      text = replaced(text, fine, coarse);
    return scratch_.write("doublet.xml", text);
  }

  static Values final_temperatures(const Launch& run) {
    Values T;
    for (const Record& cell : records_of(run.folder / "state.csv"))
      T.push_back(cell["temperature"]);
    return T;
  }

  Scratch scratch_;
};

TEST_F(Doublet, ThePowersInTheFilesAddUpToThePlottedEnergy) {
  const Launch run(deck(), 2);

  ASSERT_EQ(run.status, 0) << run.errors;
  constexpr double dt = 5 * 365.25 * 86400;
  double gain = 0;
  for (const char* name : {"wells.csv", "fluxes.csv"}) {
    for (const Record& row : records_of(run.folder / name)) gain += dt * row["power_W"];
  }
  const Values first = plotted(run.folder / "plots.pvd", 0, "energy");
  const Values last = plotted(run.folder / "plots.pvd", 12 * dt, "energy");
  double change = 0;
  for (std::size_t i = 0; i < last.size(); ++i) change += last[i] - first[i];
  EXPECT_LT(change, -1e16);
  EXPECT_NEAR(gain / change, 1, 1e-5);
  EXPECT_NEAR(run.report()["energy"]["balance_error"], 0, 1e-8);
  EXPECT_LT(largest_difference(plotted(run.folder / "plots.pvd", 12 * dt, "temperature"),
                               final_temperatures(run)),
            1e-6);

  const std::vector<Record> wells = records_of(run.folder / "wells.csv");
  EXPECT_NEAR(wells.front()["temperature_K"], 30, 1e-6);
  EXPECT_NEAR(wells.at(1)["temperature_K"], 80, 1);
  EXPECT_LT(wells.back()["temperature_K"], 75);
}

TEST_F(Doublet, ARestartEndsTheSameOnOtherRanks) {
  // Without forceDt, the steps follow the error, and the file holds the earlier fields too.
  for (const char* steps : {R"x(forceDt="5 [year]")x", ""}) {
    const fs::path path = deck(R"x(forceDt="5 [year]")x", steps);
    const Launch whole(path, 1);
    std::set<fs::path> restarts;
    for (const fs::path& file : fs::directory_iterator(whole.folder.path())) {
      if (file.extension() == ".root") restarts.insert(file);
    }
    ASSERT_EQ(restarts.size(), 4) << whole.errors;
    setenv("RESTART", std::next(restarts.begin(), 2)->c_str(), 1);

    const Launch rest(path, 3, R"(-r "$RESTART")");

    ASSERT_EQ(rest.status, 0) << rest.errors;
    EXPECT_THAT(text_of(*restarts.begin()), testing::StartsWith("flow3d restart, format 3\n"));
    EXPECT_EQ(rest.report()["steps"], whole.report()["steps"]);
    EXPECT_LT(largest_difference(final_temperatures(rest), final_temperatures(whole)), 1e-3);
    EXPECT_NEAR(rest.report()["energy"]["balance_error"], 0, 1e-6);
  }
}

TEST_F(Doublet, ARestartIsRefusedForAnotherViscosity) {
  const Launch whole(deck(), 1);
  setenv("RESTART", (whole.folder / "doublet_restart_.*").c_str(), 1);

  expect_one_error(Launch(deck("7.97e-4", "8e-4"), 1, R"(-r "$RESTART")"), 2,
                   "differs in <Constitutive>");
}

TEST_F(Doublet, TakesTurnsInAFolderWithARunWithoutHeat) {
  setenv("HERE", scratch_.path().c_str(), 1);
  deck("60 [year]", "5 [year]");
  scratch_.write("cold.xml", own_deck("wells.xml"));

  for (const std::string name : {"cold", "doublet", "cold"}) {
    const Job run(1, R"("$FLOW3D_PROGRAM" -o "$HERE/o" --final-state "$HERE/o/state.csv" )"
                     R"(-i "$HERE"/)" +
                         name + ".xml");

    ASSERT_EQ(run.status, 0) << run.errors;
  }
  for (const char* name : {"steps.csv", "wells.csv", "fluxes.csv", "state.csv"})
    EXPECT_EQ(text_of(scratch_ / "o/earlier-1" / name), text_of(scratch_ / "o" / name));
  EXPECT_THAT(text_of(scratch_ / "o/earlier-2/steps.csv"), HasSubstr(",total_energy_J,"));
}

TEST_F(Doublet, KelvinAmongDegreesCelsiusAreWarnedOf) {
  const Launch run(deck(R"(injectionTemperature="30")", R"(injectionTemperature="303")"), 1,
                   "--check");

  EXPECT_THAT(run.log, HasSubstr("covers only 20 to 100"));
}

TEST_F(Doublet, ARockWhoseCapacityTurnsNegativeIsWarnedOf) {
  // dU/dT = 2.2e6 - 2e4 (T - 20) is 0 at 130 degrees.
  const std::string text = text_of(deck(
      "<SolidInternalEnergy", "<SolidInternalEnergy dVolumetricHeatCapacity_dTemperature='-1e4'"));
  for (const int T : {129, 131}) {
    const std::string hot = replaced(text, R"(injectionTemperature="30")",
                                     "injectionTemperature='" + std::to_string(T) + "'");

    const Launch run(scratch_.write("hot.xml", hot), 1, "--check");

    ASSERT_EQ(run.status, 0) << run.errors;
    EXPECT_EQ(run.log.find("negative heat capacity") != std::string::npos, T > 130) << run.log;
  }
}

TEST_F(Doublet, TheDumpedSystemHasTwoRowsForEachCellAndWell) {
  const Launch run(deck("60 [year]", "5 [year]"), 2, R"(--dump-system "$FOLDER/first")");

  ASSERT_EQ(run.status, 0) << run.errors;
  const std::string rows = std::to_string(2 * (15 * 9 * 6 + 2));
  EXPECT_THAT(text_of(run.folder / "first_A.mtx").substr(0, 300), HasSubstr(rows + " " + rows));
}

}  // namespace
}  // namespace flow3d::test
