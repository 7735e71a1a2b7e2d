#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"
#include "support/restarts.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

/// The deck with wells, on a coarse mesh, with steps that its solver chooses.
class Restart : public testing::Test {
 protected:
  fs::path deck(const std::string& from = "", const std::string& to = "") const {
    std::string text = replaced(own_deck("wells.xml"), R"(value="40")", R"(value="8")");
    text = replaced(text, "forceDt=\"1 [day]\"", "maxEventDt=\"4 [day]\"");
    text = replaced(text, "name=\"field\"", R"(name="field" initialDt="20000")");
    return scratch_.write("field.xml", replaced(text, from, to));
  }

  /// The restart at 20 days, after which the injector is shut.
  static fs::path second_restart(const Launch& run) {
    std::set<fs::path> files;
    for (const fs::path& path : fs::directory_iterator(run.folder.path())) {
      if (path.extension() == ".root") files.insert(path);
    }
    return *std::next(files.begin());
  }

  static std::string from(const fs::path& restart) {
    setenv("RESTART", restart.c_str(), 1);
    return R"( -r "$RESTART")";
  }

  Scratch scratch_;
};

TEST_F(Restart, ARunEndsTheSameOnOtherRanksAndSolvers) {
  const Launch whole(deck(), 2);

  for (const auto& [ranks, solver] :
       {std::pair{2, "auto"}, {1, "kokkos"}, {3, config::has_hypre ? "hypre" : "kokkos"}}) {
    const Launch rest(deck(), ranks, from(second_restart(whole)) + " --solver " + solver);

    ASSERT_EQ(rest.status, 0) << rest.errors;
    EXPECT_LT(largest_difference(rest.pressure(), whole.pressure()), 0.1);
    EXPECT_EQ(rest.report()["steps"], whole.report()["steps"]);
    EXPECT_NEAR(rest.report()["inflow"], whole.report()["inflow"], 1);
    EXPECT_GT(rows_of(rest.folder / "steps.csv").at(0)[1], 20 * 86400);
  }
}

TEST_F(Restart, HistoriesInTheSameFolderHaveNoGapAndNoRepeat) {
  // The statistics then have a row on each side of the restart, with one time.
  const std::string restarts = R"(<PeriodicEvent name="restarts")";
  const Launch whole(
      deck(restarts, R"(<PeriodicEvent name="early" target="/Tasks/statistics"/>)" + restarts), 1);
  const auto first_columns = [&] {
    std::vector<std::string> columns;
    for (const char* name :
         {"steps.csv", "wells.csv", "statistics/reservoir.csv", "wells_rates/injection.csv"}) {
      for (const Record& row : records_of(whole.folder / name))
        columns.push_back(row.text.at("time_s"));
    }
    columns.push_back(text_of(whole.folder / "pressure.pvd"));
    return columns;
  };
  const std::vector<std::string> expected = first_columns();
  setenv("SAME", whole.folder.path().c_str(), 1);

  const Job rest(2, R"("$FLOW3D_PROGRAM" -i "$DECK" -o "$SAME")" + from(second_restart(whole)));

  ASSERT_EQ(rest.status, 0) << rest.errors;
  EXPECT_EQ(first_columns(), expected);
}

TEST_F(Restart, AFinishedRunGoesOnToALaterTime) {
  const Launch whole(deck(), 1);
  const Launch first(deck("60 [day]", "40 [day]"), 1);

  const Launch rest(deck(), 1, from(first.folder / "field_restart_.*"));

  EXPECT_THAT(rest.log, HasSubstr("3.456e+06 s, after"));
  EXPECT_EQ(selected(rest.folder / "pressure.pvd", "//DataSet/@timestep"), "3456000");
  EXPECT_LT(largest_difference(rest.pressure(), whole.pressure()), 0.1);
}

TEST_F(Restart, OneFromAfterTheEndIsRefused) {
  const Launch whole(deck(), 1);
  const std::string option = from(second_restart(whole));

  expect_one_error(Launch(deck("60 [day]", "5 [day]"), 2, option), 2, "raise maxTime");
  expect_one_error(Launch(deck("<Events", R"(<Events maxCycle="2")"), 1, option), 2,
                   "raise maxCycle");
}

TEST_F(Restart, AHaltLeavesARestartToGoOnFrom) {
  const auto halting = [&](const std::string& seconds) {
    return deck("</Events>", R"(<HaltEvent name="halt" target="/Outputs/restart" maxRuntime=")" +
                                 seconds + R"("/></Events>)");
  };
  const Launch first(halting("0"), 2);
  EXPECT_EQ(first.report()["steps"], 1);

  const Launch rest(halting("1000"), 2, from(first.folder / "field_restart_000000000"));

  EXPECT_LT(largest_difference(rest.pressure(), Launch(deck(), 1).pressure()), 0.1);
}

TEST_F(Restart, AnotherDeckIsRefusedAndOtherSolverSettingsAreNot) {
  const Launch whole(deck(), 1);
  const std::string option = from(second_restart(whole));

  expect_one_error(Launch(deck("4.5e-10", "4.6e-10"), 2, option), 2,
                   "another deck, which differs in <Constitutive>");
  expect_one_error(Launch(deck(), 1, option + " -p cells 10"), 2, "differs in <Mesh>");
  expect_one_error(Launch(deck(R"(datumElevation="0")", R"(datumElevation="1")"), 1, option), 2,
                   "differs in <FieldSpecifications>");
  EXPECT_EQ(Launch(deck("newtonTol=\"1e-9\"", "newtonTol=\"1e-7\""), 1, option).status, 0);
}

// The restart is from day 20, so a run that is changed from the start must end the same.
TEST_F(Restart, WhatConcernsOnlyTheFutureMayChange) {
  const Launch whole(deck(), 1);
  const std::vector<std::pair<std::string, std::string>> changes{
      {R"(values="{ 1, 0, 1, 1 }")", R"(values="{ 1, 0, 0, 0 }")"},
      {"</FieldSpecifications>", R"(<SourceFlux name="late" setNames="{ all }" scale="-3"
                                      beginTime="40 [day]"/></FieldSpecifications>)"},
      {R"(<PeriodicEvent name="plots")", R"(<PeriodicEvent name="shorter" beginTime="40 [day]"
                                              maxEventDt="1 [day]"/><PeriodicEvent name="plots")"}};
  for (const auto& [before, after] : changes) {
    const Launch changed(deck(before, after), 1);

    const Launch rest(deck(before, after), 2, from(second_restart(whole)));

    ASSERT_EQ(rest.status, 0) << rest.errors;
    EXPECT_LT(largest_difference(rest.pressure(), changed.pressure()), 0.1) << after;
    EXPECT_GT(largest_difference(rest.pressure(), whole.pressure()), 10) << after;
  }
}

TEST_F(Restart, ANewWellAndAShorterStepActAtOnce) {
  SmallDeck small;
  small.events_before = R"(<SoloEvent name="save" targetTime="4e4" target="/Outputs/restart"/>)";
  small.outputs = R"(<Restart name="restart"/>)";
  const Launch first(scratch_.write("small.xml", small.text()), 1);
  small.steps = R"(forceDt="5e3")";
  small.add_well(50, 50, R"(type="injector" control="totalVolRate" targetTotalRate="1e-4")");

  const Launch rest(scratch_.write("small.xml", small.text()), 1,
                    from(first.folder / "small_restart_.*"));

  ASSERT_EQ(rest.status, 0) << rest.errors;
  EXPECT_THAT(rest.log, HasSubstr("acts only from 40000 s on"));
  EXPECT_EQ(rest.report()["steps"], 2 + 12);
  EXPECT_NEAR(rest.report()["inflow"], 0.1 * 6e4, 1e-3);
}

TEST_F(Restart, ADamagedFileIsRefused) {
  const Launch whole(deck(), 1);
  const std::string sound = text_of(second_restart(whole));
  const auto expect_refusal = [&](const std::string& bytes, const std::string& reason) {
    expect_one_error(Launch(deck(), 1, "--check" + from(scratch_.write("bad.root", bytes))), 2,
                     reason);
  };

  for (const std::size_t at : {std::size_t{28}, std::size_t{100}, sound.size() - 100}) {
    std::string flipped = sound;
    flipped[at] ^= 1;
    expect_refusal(flipped, "damaged");
  }
  expect_refusal(sound.substr(0, sound.size() - 16), "cut short");
  expect_refusal(replaced(sound, "format 2", "format 4"), "use a newer flow3d");
  expect_refusal(replaced(sound, "format 2", "format 3"), "damaged");
  expect_refusal("\x89HDF", "no restart file of flow3d");
  expect_one_error(Launch(deck(), 2, from(scratch_ / "absent")), 2,
                   "no restart file has that name");
}

TEST_F(Restart, AnImpossibleStateIsRefusedThoughItsChecksumsHold) {
  ASSERT_EQ(stored_restart_with(stored_state()), stored_restart());
  const std::vector<std::pair<std::string, std::string>> edits{
      {R"("Mesh":8)", R"("Mesh":888)"},
      {R"("steps":2)", R"("steps":2e30)"},
      {R"("control":0)", R"("control":7)"},
      {R"("cycle":2,"dt")", R"("cycle":2147483647,"dt")"},
      {R"("cycle":1,)", R"("cycle":-2147483648,)"},
      {R"("drained":[)", R"("drained":[1,)"}};
  for (const auto& [before, after] : edits) {
    const fs::path file =
        scratch_.write("bad.root", stored_restart_with(replaced(stored_state(), before, after)));
    const Launch run(setting("FLOW3D_TEST_DATA") + "/format1.xml", 1, "--check" + from(file));
    expect_one_error(run, 2, "damaged");
  }
}

// The files stand for those that users have stored, and are never written anew.
TEST_F(Restart, EachFormatStillOpens) {
  for (const char* name : {"format1.xml", "format2.xml"}) {
    const fs::path stored = fs::path(setting("FLOW3D_TEST_DATA")) / name;
    std::string text = text_of(stored);
    // The flow3d of format 1 gave its first two steps the source's values at their ends.
    if (stored.stem() == "format1") {
      text = replaced(text, R"(coordinates="{ 0, 4e4 }" values="{ 0, 1 }")",
                      R"(coordinates="{ 0, 1e4, 2e4, 3e4 }" values="{ 0.25, 0.5, 0.625, 0.875 }"
                         interpolation="lower")");
    }
    const Launch whole(scratch_.write(name, text), 1);

    const Launch rest(stored, 2, from(fs::path(stored).replace_extension(".root")));

    ASSERT_EQ(rest.status, 0) << rest.errors;
    EXPECT_EQ(rest.report()["steps"], whole.report()["steps"]);
    EXPECT_LT(rows_of(rest.folder / "steps.csv").size(),
              rows_of(whole.folder / "steps.csv").size());
    EXPECT_LT(largest_difference(rest.pressure(), whole.pressure()), 0.1) << name;
  }
}

}  // namespace
}  // namespace flow3d::test
