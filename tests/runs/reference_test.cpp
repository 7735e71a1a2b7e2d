// GEOS's own decks, unchanged, against values that were worked out separately.

#include <map>

#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

class Reference : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(decks_)) GTEST_SKIP() << decks_ << " is absent";
  }

  fs::path deck(const std::string& name) const {
    return decks_ / "inputFiles/singlePhaseFlow" / name;
  }

  static void expect_pressures(const Launch& run, const std::map<int, double>& expected,
                               double tolerance) {
    ASSERT_EQ(run.status, 0) << run.errors;
    const std::vector<double> pressure = run.pressure();
    for (const auto& [id, value] : expected)
      EXPECT_NEAR(pressure.at(id), value, tolerance) << "cell " << id;
  }

  fs::path decks_ = fs::path(setting("FLOW3D_REFERENCE_DIR")) / "geos-decks";
};

class ReferenceCube : public Reference,
                      public testing::WithParamInterface<std::tuple<std::string, int>> {};

class ReferenceWholeCube : public ReferenceCube {};

TEST_P(ReferenceWholeCube, EndsWithTheWorkedValues) {
  const auto& [solver, ranks] = GetParam();

  const Launch run(deck("3D_10x10x10_compressible_smoke.xml"), ranks, "--solver " + solver);

  expect_pressures(run, {{1, 9947181}, {100, 8785475}, {555, 4465730}, {899, 1219765}}, 1000);
  EXPECT_NEAR(run.report()["total_mass"], 50376.149, 0.05);
  EXPECT_EQ(run.report()["steps"], 250);
  EXPECT_THAT(run.log, HasSubstr("becomes VTK"));
}

TEST_P(ReferenceCube, PassesThroughTheWorkedValuesAt100Seconds) {
  const auto& [solver, ranks] = GetParam();
  const Scratch scratch;
  fs::copy(deck("3D_10x10x10_compressible_base.xml"), scratch.path());
  const std::string text =
      replaced(text_of(deck("3D_10x10x10_compressible_smoke.xml")), "5000.0", "100");

  const Launch run(scratch.write("short.xml", text), ranks, "--solver " + solver);

  expect_pressures(run, {{1, 9869652}, {100, 7251645}, {555, 4929699}, {899, 2750907}}, 1000);
}

INSTANTIATE_TEST_SUITE_P(Each, ReferenceCube,
                         testing::Combine(testing::ValuesIn(solvers()), testing::Values(1, 2, 3)));

// Ranks that share a GPU take turns at every reduction, and would need minutes for all 250 steps.
INSTANTIATE_TEST_SUITE_P(Each, ReferenceWholeCube,
                         testing::Combine(testing::ValuesIn(solvers()),
                                          testing::Range(1, config::has_gpu ? 2 : 4)));

TEST_F(Reference, TheOneDimensionalDecks) {
  for (const std::string& solver : solvers()) {
    const std::string option = "--solver " + solver;
    expect_pressures(Launch(deck("incompressible_1d.xml"), 1, option),
                     {{1, 5e6 - 1e7 / 9}, {7, 5e6 - 7e7 / 9}}, 1e-6);
    expect_pressures(Launch(deck("compressible_1d.xml"), 1, option),
                     {{1, 3702689.5}, {4, 458779.4}, {8, -3700196.1}}, 1);
    expect_pressures(Launch(deck("sourceFlux_1d.xml"), 1, option), {{0, 5354862.9}, {5, 5141576.8}},
                     1);
  }
  expect_pressures(Launch(decks_ / "examples/advanced_xml_features/included_files_example.xml", 2),
                   {{0, 5354862.9}, {5, 5141576.8}}, 1);
}

TEST_F(Reference, OtherPhysicsIsRefusedByName) {
  const std::map<std::string, std::string> named = {
      {"compositionalMultiphaseFlow/deadoil_3ph_corey_1d.xml", "<DeadOilFluid>"},
      {"solidMechanics/beamBending_smoke.xml", "<SolidMechanicsLagrangianSSLE>"},
      {"poromechanics/PoroElastic_Terzaghi_smoke.xml", "<SinglePhasePoromechanics>"},
      {"singlePhaseFlowFractures/fractureMatrixFlow_conforming_2d.xml", "<SurfaceGenerator>"},
      {"singlePhaseFlow/3D_10x10x10_thermalCompressible_smoke.xml", "<SolidInternalEnergy>"}};
  for (const auto& [file, element] : named) {
    const Launch run(decks_ / "out-of-scope/inputFiles" / file, 1);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.errors, HasSubstr(element));
  }
}

}  // namespace
}  // namespace flow3d::test
