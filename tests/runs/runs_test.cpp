// Whole runs of the project's own decks.

#include "core/config.hpp"
#include "core/text.hpp"
#include "runs/launch.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

class Runs : public testing::Test {
 protected:
  /// The sample for 3 of its 24 steps, with more edits.
  fs::path short_sample(const std::vector<std::pair<std::string, std::string>>& edits = {}) const {
    std::string text = replaced(sample_deck(), "86400", "10800");
    if (!config::has_hypre) text = replaced(text, "\"hypre\"", "\"kokkos\"");
    for (const auto& [from, to] : edits) text = replaced(text, from, to);
    return scratch_.write("a deck's name & é.xml", text);
  }

  Scratch scratch_;
};

TEST_F(Runs, TheSampleGoesThroughTheWholeChain) {
  const Launch run(short_sample(), 1);

  ASSERT_EQ(run.status, 0) << run.errors;
  const nlohmann::json report = run.report();
  EXPECT_EQ(report["status"], "done");
  EXPECT_EQ(report["name"], "a deck's name & é");
  EXPECT_EQ(report["cells"], 1000);
  EXPECT_EQ(report["steps"], 3);
  EXPECT_EQ(report["time"], 10800);
  EXPECT_EQ(report["solver"]["backend"], solvers().front());
  EXPECT_THAT(report["phases"]["solve"], HasSubstr(config::has_gpu ? "GPU" : "CPU"));
  EXPECT_NEAR(report["inflow"], 0.5 * 10800, 1e-6);
  EXPECT_NEAR(report["mass_balance_error"], 0, 3e-8);
  EXPECT_THAT(run.log,
              AllOf(HasSubstr("Kokkos"), HasSubstr("time left"), HasSubstr("balance error")));

  const Dense steps = rows_of(run.folder / "steps.csv");
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[2][1], 10800);
  EXPECT_EQ(steps[2][7], report["total_mass"]);
}

TEST_F(Runs, TheAnswerDependsOnNeitherTheRanksNorTheSolver) {
  const fs::path deck = short_sample();
  const Values expected = Launch(deck, 1).pressure();

  for (const std::string& solver : solvers()) {
    EXPECT_LT(largest_difference(Launch(deck, 2, "-z 2 --solver " + solver).pressure(), expected),
              0.1);
    EXPECT_LT(largest_difference(Launch(deck, 3, "--solver " + solver).pressure(), expected), 0.1);
  }
}

TEST_F(Runs, ThreeCellsRunOnFourRanks) {
  const fs::path deck = short_sample(
      {{R"(nx="{ 10 }" ny="{ 10 }" nz="{ 10 }")", R"(nx="{ 3 }" ny="{ 1 }" nz="{ 1 }")"},
       {"{ 11, 11, 21 }", "{ 34, 101, 21 }"},
       {"{ 89, 89, 17 }", "{ 66, -1, -1 }"}});
  const Values expected = Launch(deck, 1).pressure();

  for (const std::string& solver : solvers()) {
    const Launch run(deck, 4, "--solver " + solver);
    EXPECT_THAT(run.log, HasSubstr("only 3 of the 4 ranks"));
    EXPECT_LT(largest_difference(run.pressure(), expected), 0.1);
  }
}

TEST_F(Runs, TheBuildUpTestProducesForTwelveHours) {
  const Launch run(own_input("rate_schedule.xml"), 1);

  ASSERT_EQ(run.status, 0) << run.errors;
  const nlohmann::json report = run.report();
  EXPECT_NEAR(report["initial_mass"].get<double>() - report["total_mass"].get<double>(),
              0.4 * 43200, 0.1);
  EXPECT_EQ(rows_of(run.folder / "steps.csv")[2][2], 240);  // 60 s, doubled twice.
}

TEST_F(Runs, ThePlotsHoldTheTablesLayersAndTheLastPressure) {
  fs::copy(own_input("parts"), scratch_ / "parts");
  scratch_.write("parts/sandstone.xml", replaced(text_of(own_input("parts/sandstone.xml")), "<VTK",
                                                 "<VTK format=\"ascii\""));
  const Launch run(scratch_.write("layers.xml", text_of(own_input("layers.xml"))), 1);
  ASSERT_EQ(run.status, 0) << run.errors;

  const fs::path times = run.folder / "pressure.pvd";
  const fs::path blocks = run.folder / selected(times, "//DataSet[@timestep=172800]/@file");
  const fs::path piece = blocks.parent_path() / selected(blocks, "//DataSet/@file");
  const auto array = [&](const std::string& name) {
    Values values;
    for (const std::string& word : split(selected(piece, "//DataArray[@Name='" + name + "']"))) {
      values.push_back(parse_real(word).value());
    }
    return values;
  };

  EXPECT_EQ(selected(times, "count(//DataSet)"), "5");
  EXPECT_EQ(array("pressure"), run.pressure());
  EXPECT_EQ(array("pores_referencePorosity").at(160), 0.08);
  EXPECT_DOUBLE_EQ(array("perm_permeability").at(480 + 1), 0.5 * 9.869233e-16);
  EXPECT_DOUBLE_EQ(array("perm_permeability").at(480 + 2), 0.05 * 9.869233e-16);
}

// The first residual is the mass injected over the mass in place: 0.062 in an hour.
TEST_F(Runs, AStepThatFailsIsCutAndTheCycleCovered) {
  const Launch run(short_sample({{"newtonMaxIter=\"8\"", R"(maxAllowedResidualNorm="0.04")"},
                                 {"scale=\"1.8e7\"", "scale=\"2e7\""},
                                 {"-0.5", "-7"}}),
                   2);

  ASSERT_EQ(run.status, 0) << run.errors;
  const Dense steps = rows_of(run.folder / "steps.csv");
  EXPECT_EQ(steps.front()[2], 1800);
  EXPECT_EQ(steps.front()[3], 1);
  EXPECT_EQ(steps.back()[1], 10800);
  EXPECT_NEAR(run.report()["inflow"], 7 * 10800, 100);
}

TEST_F(Runs, NoConvergenceEndsWithStatus3) {
  const Launch run(short_sample({{"newtonMaxIter=\"8\"", "newtonMaxIter=\"1\""}}), 2);

  expect_one_error(run, 3, "the step of 1800 s from 0 s did not converge");
  EXPECT_EQ(run.report()["status"], "no_convergence");
  EXPECT_EQ(run.report()["step_cuts"], 1);
  EXPECT_GT(run.report()["newton_iterations"], 0);
  EXPECT_FALSE(fs::exists(run.folder / "state.csv"));
}

TEST_F(Runs, ABadDeckIsReportedOnceWithStatus2) {
  const Launch run(short_sample({{"{ producer }", "{ produser }"}}), 3);

  expect_one_error(run, 2,
                   "setNames=\"{ produser }\": there is no set 'produser'; the nearest valid name "
                   "is 'producer'");
  EXPECT_EQ(run.report()["status"], "bad_input");
}

TEST_F(Runs, BadOptionsAreReportedOnceWithStatus2) {
  expect_one_error(Launch(short_sample(), 2, "--solver petsc"), 2, "petsc");
  expect_one_error(Launch(short_sample(), 2, "-x 3"), 2, "3 parts for 2 ranks");
  expect_one_error(Launch(short_sample(), 1, "-n ../up"), 2, "give the folder with -o");
}

TEST_F(Runs, AnEmptySetStopsTheRunUnlessAllowed) {
  const fs::path deck = short_sample({{"{ 89, 89, 17 }", "{ 89, 89, 19 }"}});

  expect_one_error(Launch(deck, 2), 2, "'production' selects no cell");
  EXPECT_EQ(Launch(deck, 1, "--allow-empty-sets").status, 0);
}

TEST_F(Runs, ACheckFindsTheSameFaultsAndWritesNothing) {
  const Launch sound(short_sample(), 2, "--check");
  EXPECT_EQ(sound.status, 0) << sound.errors;
  EXPECT_THAT(sound.log, AllOf(HasSubstr("injects 0.5 kg/s"), HasSubstr("the deck is valid")));
  EXPECT_FALSE(fs::exists(sound.folder / "report.json"));

  const Launch faulty(short_sample({{"{ 89, 89, 17 }", "{ 89, 89, 19 }"}}), 2, "--check");
  expect_one_error(faulty, 2, "'production' selects no cell");
  EXPECT_FALSE(fs::exists(faulty.folder / "report.json"));
}

TEST_F(Runs, ACheckDescribesSetsWellsAndMemory) {
  const Launch wells(own_input("wells.xml"), 2, "--check -p cells 20");
  EXPECT_THAT(wells.log,
              AllOf(HasSubstr("'ypos' has 0 cells and 100 faces"),
                    HasSubstr("'all' has 1000 cells and 3350 faces"),
                    HasSubstr("'I1' injects 0.00289352 m^3/s"),
                    HasSubstr("limited to a BHP of 1.6e+07 Pa"), HasSubstr("MB for a rank")));

  const Launch millidarcy(own_input("wells.xml"), 1, "--check -p mD 1");
  EXPECT_THAT(millidarcy.log, HasSubstr("warning: the permeability looks like millidarcy"));
}

TEST_F(Runs, ACheckTriesTheFunctionsAndTheWellsFirstGuess) {
  const auto check = [&](const std::string& name, const std::string& from, const std::string& to) {
    return Launch(scratch_.write(name, replaced(own_deck(name), from, to)), 2, "--check");
  };
  if (config::has_hdf5)
    expect_one_error(check("fault.xml", "1e7 - 9854 * z", "sqrt(z - 5)"), 2, "no finite value");
  expect_one_error(check("wells.xml", R"("totalVolRate" referenceElevation="0")",
                         R"("BHP" referenceElevation="-9000")"),
                   2, "would start at");
}

TEST_F(Runs, WellsGiveOneAnswerWhateverTheRanksAndTheSolver) {
  const fs::path deck =
      scratch_.write("deck.xml", replaced(own_deck("wells.xml"), "1 [day]", "5 [day]"));
  const Launch first(deck, 1, "-p cells 20");
  const std::vector<Record> expected = records_of(first.folder / "wells.csv");

  for (const std::string& solver : solvers()) {
    const Launch run(deck, 4, "-p cells 20 -x 2 -z 2 --solver " + solver);
    EXPECT_LT(largest_difference(run.pressure(), first.pressure()), 0.1);
    const std::vector<Record> rows = records_of(run.folder / "wells.csv");
    ASSERT_EQ(rows.size(), 24);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      EXPECT_EQ(rows[k].text.at("control"), expected[k].text.at("control"));
      EXPECT_NEAR(rows[k]["bhp_Pa"], expected[k]["bhp_Pa"], 0.1);
    }
    EXPECT_NEAR(run.report()["mass_balance_error"], 0, 1e-9);
  }
}

TEST_F(Runs, HypreTakesEachOfTheDecksRelaxations) {
  if (!config::has_hypre) return;
  const Values expected = Launch(short_sample(), 1).pressure();
  for (const std::string name : {"l1jacobi", "fgs", "bgs", "sgs", "chebyshev"}) {
    const Launch run(short_sample({{R"("cg" preconditionerType="amg")",
                                    R"("gmres" preconditionerType=")" + name + '"'}}),
                     1);
    EXPECT_THAT(run.log, HasSubstr("hypre, gmres with " + name));
    EXPECT_EQ(run.report()["missed_linear_tolerances"], 0) << name;
    EXPECT_LT(largest_difference(run.pressure(), expected), 0.1) << name;
  }
}

TEST_F(Runs, TheLogSaysHowTheGpuCodeRuns) {
  const Launch run(short_sample(), 1);

  const nlohmann::json libraries = run.report()["gpu_code"];
  ASSERT_EQ(libraries.empty(), !config::has_gpu);
  for (const nlohmann::json& library : libraries) {
    const fs::path path = library["library"].get<std::string>();
    const std::string verdict = library["verdict"];
    EXPECT_THAT(run.log, HasSubstr(path.filename().string() + " " + verdict));
    EXPECT_EQ(run.log.find(path.string() + ") runs by JIT") != std::string::npos, verdict == "JIT");
  }
}

TEST_F(Runs, AMeshTooLargeForARankIsRefusedAtOnce) {
  const fs::path deck = short_sample(
      {{R"(nx="{ 10 }" ny="{ 10 }" nz="{ 10 }")", R"(nx="{ 700 }" ny="{ 700 }" nz="{ 700 }")"}});
  expect_one_error(Launch(deck, 1), 2, "use at least 2 ranks");

  const fs::path larger = short_sample(
      {{R"(nx="{ 10 }" ny="{ 10 }" nz="{ 10 }")", R"(nx="{ 1300 }" ny="{ 1300 }" nz="{ 1300 }")"}});
  expect_one_error(Launch(larger, 2), 2, "use at least 9 ranks");
}

TEST_F(Runs, SurprisesOfUnitsAndSignsAreFlagged) {
  const Launch sink(short_sample({{"-0.5", "50"}}), 1);
  const Launch percent(short_sample({{R"(Porosity="0.2")", R"(Porosity="20")"}}), 1, "--check");

  EXPECT_THAT(sink.log, AllOf(HasSubstr("withdraws 50 kg/s shared by 10 cells"),
                              HasSubstr("warning: the pressure is negative")));
  EXPECT_THAT(percent.log, HasSubstr("warning: the porosity exceeds 1"));
}

TEST_F(Runs, RanksThatShareAGpuAreToldSoAndHowTheirHalosGo) {
  setenv("FLOW3D_HALOS_THROUGH_HOST", "1", 1);
  const Launch run(short_sample(), 2);
  unsetenv("FLOW3D_HALOS_THROUGH_HOST");

  const nlohmann::json devices = run.report()["devices"];
  ASSERT_EQ(devices.size(), 2);
  EXPECT_EQ(run.log.find("2 ranks share 1 GPU") != std::string::npos,
            config::has_gpu && devices[0] == devices[1]);
  EXPECT_EQ(run.log.find("halos: through the host (FLOW3D_HALOS") != std::string::npos,
            config::has_gpu);
}

}  // namespace
}  // namespace flow3d::test
