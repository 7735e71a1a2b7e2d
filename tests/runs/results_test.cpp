// The sample decks of field grids, mimetic fluxes and well tests, as whole runs.

#include <cmath>

#include "runs/launch.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

// Without its lens and its dip, the block conducts with its kx of 8e-14 m^2.
TEST(Samples, TheSteadyRateGivesTheEffectivePermeability) {
  const Scratch scratch;
  const std::string deck = own_deck("upscaling.xml");
  const Launch plain(
      scratch.write("plain.xml", replaced(replaced(deck, "3.464e-14", "0"), "1e-18", "8e-14")), 1,
      "--steady");
  const Launch run(own_input("upscaling.xml"), 2, "--steady");

  ASSERT_EQ(run.status, 0) << run.errors;
  const std::vector<Record> rows = records_of(run.folder / "fluxes.csv");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].text.at("condition"), "inlet");
  EXPECT_NEAR(rows[0]["mass_rate_kg_s"], -rows[1]["mass_rate_kg_s"], 1e-10);
  const double uniform = records_of(plain.folder / "fluxes.csv")[0]["mass_rate_kg_s"];
  EXPECT_NEAR(5e-12 * uniform, 8e-14, 1e-21);
  EXPECT_LT(rows[0]["mass_rate_kg_s"], 0.8 * uniform);
  EXPECT_TRUE(std::filesystem::exists(run.folder / "pressure.pvd"));
}

TEST(Samples, ABuildUpHasHornersSlope) {
  const Launch run(own_input("build_up.xml"), 1);

  ASSERT_EQ(run.status, 0) << run.errors;
  const std::vector<Record> rows = records_of(run.folder / "wells.csv");
  const Record& early = *std::find_if(rows.begin(), rows.end(),
                                      [](const Record& row) { return row["time_s"] > 87'000; });
  const auto horner = [](const Record& row) {
    return std::log(row["time_s"] / (row["time_s"] - 86'400));
  };
  EXPECT_EQ(early.text.at("control"), "shut");
  const double slope =
      (rows.back()["bhp_Pa"] - early["bhp_Pa"]) / (horner(early) - horner(rows.back()));
  EXPECT_NEAR(slope / (360.0 / 86'400 * 1e-3 / (4 * M_PI * 1e-12)), 1, 0.02);
}

TEST(Samples, AMimeticRunOnAFaultedGridResumesOnOtherRanks) {
  const Scratch scratch;
  std::filesystem::copy(own_input("parts"), scratch / "parts");
  std::string text = replaced(own_deck("faulted.xml"), "SinglePhaseFVM", "SinglePhaseHybridFVM");
  text = replaced(text, "TwoPointFluxApproximation",
                  R"(HybridMimeticDiscretization innerProductType="quasiTPFA")");
  text = replaced(replaced(text, "100 [day]", "20 [day]"), "<Outputs>",
                  R"(<Outputs><Restart name="save"/>)");
  const auto deck = scratch.write(
      "deck.xml",
      replaced(text, "<PeriodicEvent",
               R"(<SoloEvent name="save" targetCycle="2" target="/Outputs/save"/><PeriodicEvent)"));
  const Launch whole(deck, 1);

  const Launch resumed(deck, 2, "-r " + (whole.folder / "deck_restart_000000002").string());

  ASSERT_EQ(resumed.status, 0) << resumed.errors;
  EXPECT_LT(largest_difference(whole.pressure(), resumed.pressure()), 1);
  EXPECT_NEAR(resumed.report()["mass_balance_error"], 0, 1e-10);
}

TEST(Samples, TheLogGivesTheErrorOfTwoPointFluxesAndItsCure) {
  const Launch run(own_input("faulted.xml"), 1, "--check");

  EXPECT_THAT(run.log, AllOf(HasSubstr("they are off by"),
                             HasSubstr(R"(<HybridMimeticDiscretization name="tpfa")")));
}

}  // namespace
}  // namespace flow3d::test
