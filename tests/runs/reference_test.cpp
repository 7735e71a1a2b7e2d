// GEOS's own decks, unchanged, against values that were worked out separately.

#include <cmath>
#include <map>

#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/dense.hpp"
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
  EXPECT_NEAR(run.report()["mass_balance_error"], 0, 1e-6);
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
                         testing::Combine(testing::ValuesIn(solvers()), testing::Values(1, 3)));

// Ranks that share a GPU take turns at every reduction, and would need minutes for all 250 steps.
INSTANTIATE_TEST_SUITE_P(Each, ReferenceWholeCube,
                         testing::Combine(testing::ValuesIn(solvers()),
                                          testing::Range(1, config::has_gpu ? 2 : 4, 2)));

/// With each solver, on one rank and on three.
class ReferenceDecks : public ReferenceCube {
 protected:
  /// The deck must run, and conserve mass to its newtonTol.
  static void expect_steps(const Launch& run, int steps, double newton_tolerance = 1e-6) {
    ASSERT_EQ(run.status, 0) << run.errors;
    EXPECT_EQ(run.report()["steps"], steps);
    EXPECT_NEAR(run.report()["mass_balance_error"], 0, newton_tolerance);
  }

  Launch launch(const std::string& name) const {
    return {deck(name), std::get<1>(GetParam()), "--solver " + std::get<0>(GetParam())};
  }
};

TEST_P(ReferenceDecks, Incompressible) {
  const Launch run = launch("incompressible_1d.xml");
  expect_steps(run, 1);
  expect_pressures(run, {{1, 5e6 - 1e7 / 9}, {7, 5e6 - 7e7 / 9}}, 1e-6);
}

// The worked values stop where GEOS's Newton does, some 60 Pa from convergence.
TEST_P(ReferenceDecks, Compressible) {
  const Launch run = launch("compressible_1d.xml");
  expect_steps(run, 20);
  expect_pressures(run, {{1, 3702689.5}, {4, 458779.4}, {8, -3700196.1}}, 60);
}

TEST_P(ReferenceDecks, SourceFluxAloneAndFromIncludedFiles) {
  for (const char* name :
       {"sourceFlux_1d.xml", "../../examples/advanced_xml_features/included_files_example.xml"}) {
    const Launch run = launch(name);
    expect_steps(run, 20);
    expect_pressures(run, {{0, 5354862.9}, {5, 5141576.8}}, 1);
  }
}

TEST_P(ReferenceDecks, SymbolicMathIsSourceFluxAtTwiceThePermeability) {
  const Scratch scratch;
  const Launch plain(scratch.write("plain.xml", replaced(text_of(deck("sourceFlux_1d.xml")),
                                                         "{ 2.0e-16", "{ 4.0e-16")),
                     1);

  const Launch run = launch("../../examples/advanced_xml_features/symbolic_math_example.xml");

  expect_steps(run, 20);
  EXPECT_LT(largest_difference(run.pressure(), plain.pressure()), 1);
}

TEST_P(ReferenceDecks, HybridTwoFluids) {
  const Launch run = launch("compressible_2d_2fluids_hybrid.xml");
  expect_pressures(run, {{2, 11221580.6}, {12, 11850806.4}, {15, 2156830.0}, {24, 7616345.6}}, 100);
  EXPECT_NEAR(run.report()["total_mass"], 1529.94829, 0.003);
}

TEST_P(ReferenceDecks, HybridWells) {
  const Launch line = launch("../singlePhaseWell/compressible_single_phase_wells_hybrid_1d.xml");
  expect_pressures(line, {{0, 9484040.2}, {2, 5008721.6}, {4, 746737.3}}, 100);

  const Launch stairs = launch("../singlePhaseWell/staircase_single_phase_wells_hybrid_3d.xml");
  ASSERT_EQ(stairs.status, 0) << stairs.errors;
  EXPECT_NEAR(stairs.report()["total_mass"], 50120.2538, 0.1);
  const std::vector<Record> rows = records_of(stairs.folder / "wells.csv");
  EXPECT_NEAR(rows.back()["bhp_Pa"], 6433540.8, 100);
}

TEST_P(ReferenceDecks, TwoFluids) {
  const Launch run = launch("compressible_2d_2fluids.xml");
  expect_steps(run, 20);
  EXPECT_NEAR(run.report()["total_mass"], 1527.1894, 2e-6 * 1527);
}

TEST_P(ReferenceDecks, PressurePermeability) {
  const Launch run = launch("PressurePerm_1d_smoke.xml");
  expect_steps(run, 20);
  expect_pressures(run, {{8, 5140704.9}, {10, 5393934.8}, {12, 5140704.9}}, 1);
  EXPECT_NEAR(run.report()["total_mass"], 2105.25 + 0.001 * 200, 2e-6 * 2105);
}

TEST_P(ReferenceDecks, Staircase) {
  const Launch run = launch("staircase_3d.xml");
  expect_steps(run, 20);
  const Values p = run.pressure();
  EXPECT_EQ(p.size(), 600);
  EXPECT_NEAR(*std::min_element(p.begin(), p.end()), -4391714, 10);
  EXPECT_NEAR(*std::max_element(p.begin(), p.end()), 6003510, 10);
  EXPECT_NEAR(run.report()["total_mass"], 50132.225, 2e-6 * 50132);
}

TEST_P(ReferenceDecks, WellsInARow) {
  const Launch run = launch("../singlePhaseWell/compressible_single_phase_wells_1d.xml");
  expect_steps(run, 10);
  expect_pressures(run, {{0, 9484040}, {4, 746737}}, 870);
  EXPECT_THAT(run.log, HasSubstr("of index 1.83976e-15 m^3"));
  const std::vector<Record> rows = records_of(run.folder / "wells.csv");
  for (const Record& row : rows) {
    const bool injects = row["mass_rate_kg_s"] > 0;
    EXPECT_EQ(row.text.at("control"), injects ? "rate" : "BHP");
    if (row["step"] < 10) continue;
    // That rate is at the producer's own pressure.
    const double volume_rate = row["mass_rate_kg_s"] / (1000 * (1 + 5e-9 * row["bhp_Pa"]));
    EXPECT_NEAR(injects ? row["bhp_Pa"] / 9730222 : volume_rate / -8.56437e-8, 1, 1e-4);
  }
}

TEST_P(ReferenceDecks, WellsInAStaircase) {
  const Launch run = launch("../singlePhaseWell/staircase_single_phase_wells_3d.xml");
  expect_steps(run, 12);  // Two of the ten are split where the injector opens and shuts.
  Values injecting;
  for (const Record& row : records_of(run.folder / "wells.csv")) {
    if (row["mass_rate_kg_s"] > 0) injecting.push_back(row["time_s"]);
  }
  EXPECT_THAT(injecting, ElementsAre(30000, 30100));
}

void expect_temperatures(const Launch& run, const std::map<int, double>& expected,
                         double tolerance) {
  ASSERT_EQ(run.status, 0) << run.errors;
  const Dense cells = rows_of(run.folder / "state.csv");
  for (const auto& [id, value] : expected)
    EXPECT_NEAR(cells.at(id).at(5), value, tolerance) << "cell " << id;
  EXPECT_NEAR(run.report()["energy"]["balance_error"], 0, 1e-6);
}

// The worked values are for a viscosity of 0.001 Pa s. In them, each kilogram that is stored takes
// u_0 from its cell's heat, which is worth up to 0.03 K and 3000 Pa.
TEST_P(ReferenceDecks, ThermalCube) {
  expect_steps(launch("3D_10x10x10_thermalCompressible_smoke.xml"), 6);
  const Scratch scratch;
  const std::string base = "3D_10x10x10_thermalCompressible_base.xml";
  scratch.write(base, replaced(text_of(deck(base)), "1e-4", "1e-3"));

  const Launch run =
      launch(scratch.write("cube.xml", text_of(deck("3D_10x10x10_thermalCompressible_smoke.xml"))));

  expect_temperatures(run, {{1, 348.03632}, {100, 348.03659}, {555, 352.99982}, {998, 372.77715}},
                      0.03);
  expect_pressures(run, {{1, 11871199}, {100, 11778617}, {555, 9064357}, {998, 8064721}}, 3000);
}

TEST_P(ReferenceDecks, ThermalRings) {
  expect_temperatures(launch("thermalCompressible_2d_smoke.xml"),
                      {{0, -13.230240}, {2, 33.018923}, {4, 87.721513}}, 1e-5);
  expect_temperatures(
      launch("thermalCompressible_temperatureDependentSinglePhaseThermalConductivity_smoke.xml"),
      {{14, 66.9507}}, 1e-3);
}

// These are GEOS's own results. Ranks that share a GPU would take too long.
TEST_P(ReferenceWholeCube, ThermalDiffusionEndsOnGeossCurves) {
  const auto& [solver, ranks] = GetParam();
  const Launch linear(deck("thermalCompressible_2d_benchmark.xml"), ranks, "--solver " + solver);
  expect_temperatures(
      linear, {{0, -19.432}, {13, -3.2318}, {30, 15.613}, {50, 37.625}, {70, 59.025}}, 0.002);

  const Scratch scratch;
  fs::copy(deck("thermalCompressible_2d_base.xml"), scratch.path());
  const std::string text = text_of(
      deck("thermalCompressible_temperatureDependentSinglePhaseThermalConductivity_benchmark.xml"));
  const Launch varying(
      scratch.write("early.xml", replaced(text, "<Events", R"(<Events maxCycle="10")")), ranks,
      "--solver " + solver);
  expect_temperatures(
      varying, {{0, -19.002}, {13, 9.6402}, {30, 42.475}, {50, 75.558}, {70, 94.644}}, 0.002);
}

TEST_F(Reference, TheRockAroundADriftCoolsAndStaysAtRest) {
  const Launch run(decks_ /
                       "inputFiles/thermalSinglePhaseFlowFractures/egsCollab_thermalFlow/"
                       "egsCollab_thermalFlow_initialCond_coarse.xml",
                   config::has_gpu ? 1 : 3);

  expect_temperatures(run, {{30 + 68 * 30 * 50, 297.192552}}, 1e-4);
  double worst = 0;
  for (const Values& cell : rows_of(run.folder / "state.csv")) {
    const double p = 1e6 - 1e10 * std::log(std::exp(-1e-4) - 9810e-10 * (143.375 - cell[3]));
    worst = std::max(worst, std::abs(cell[4] - p));
  }
  EXPECT_LT(worst, 0.1);
}

#if FLOW3D_ENABLE_VTK

TEST_P(ReferenceDecks, StructuredPointsGiveAnAnswerIndependentOfY) {
  const Launch run = launch("vtk/3D_10x10x10_compressible_hex_gravity_smoke.xml");
  expect_steps(run, 50);
  EXPECT_THAT(run.log, HasSubstr("on 100 cell faces"));
  const Values p = run.pressure();
  for (int id = 0; id < 1000; ++id) EXPECT_NEAR(p.at(id), p.at(id % 10 + id / 100 * 100), 0.1);
  EXPECT_GT(p.at(900) - p.at(909), 1e4);
}

// The values of this deck and the next are from tests/vtk_meshes.py.
TEST_P(ReferenceDecks, Tetrahedra) {
  const Launch run = launch("vtk/3D_10x10x10_compressible_tetra_gravity_smoke.xml");
  expect_steps(run, 100);
  EXPECT_THAT(run.log, HasSubstr("on 220 cell faces, 100 of them inside"));
  expect_pressures(run, {{0, 1054218}, {500, 992641}, {1000, 1053973}}, 2);
}

TEST_P(ReferenceDecks, PolyhedralPrisms) {
  const Launch run = launch("incompressible_pebi3d.xml");
  expect_steps(run, 1);
  expect_pressures(run, {{100, 719919}, {800, 6021}, {1500, 411505}}, 2);
  EXPECT_NEAR(run.report()["total_mass"], 1000 * 0.9 * (0.075 + 0.1) / 2, 1e-4);
}

#endif

INSTANTIATE_TEST_SUITE_P(Each, ReferenceDecks,
                         testing::Combine(testing::ValuesIn(solvers()), testing::Values(1, 3)));

TEST_F(Reference, TheStaircaseWithWellsStartsAtRest) {
  const Scratch scratch;
  const std::string text = text_of(deck("../singlePhaseWell/staircase_single_phase_wells_3d.xml"));

  const Launch run(scratch.write("start.xml", replaced(text, "<Events", "<Events maxCycle=\"0\"")),
                   3);

  const Dense cells = rows_of(run.folder / "state.csv");
  ASSERT_EQ(cells.size(), 600);
  constexpr double c = 5e-10;
  for (const Values& cell : cells)
    EXPECT_NEAR(cell[4], ((1 + c * 1e6) * std::exp(-9810 * c * (cell[3] - 5)) - 1) / c, 0.01);
}

// The pressure ends linear in z. Ranks that share a GPU would take too long.
TEST_F(Reference, TheFirstLevelOfTheWellboreSeries) {
  const Launch run(decks_ / "inputFiles/wellboreECP/singlePhaseFlow/level01/ECP_Wellbore_gpu.xml",
                   config::has_gpu ? 1 : 2);

  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_EQ(run.report()["steps"], 86);
  const Dense cells = rows_of(run.folder / "state.csv");
  ASSERT_EQ(cells.size(), 800'768);
  double worst = 0;
  for (const Values& cell : cells)
    worst = std::max(worst, std::abs(cell[4] - (2e7 - 2e5 * cell[3] / 1.25)));
  EXPECT_LT(worst, 2);
}

TEST_F(Reference, OtherPhysicsIsRefusedByName) {
  const std::map<std::string, std::string> named = {
      {"compositionalMultiphaseFlow/deadoil_3ph_corey_1d.xml", "<DeadOilFluid>"},
      {"solidMechanics/beamBending_smoke.xml", "<SolidMechanicsLagrangianSSLE>"},
      {"poromechanics/PoroElastic_Terzaghi_smoke.xml", "<SinglePhasePoromechanics>"},
      {"singlePhaseFlowFractures/fractureMatrixFlow_conforming_2d.xml", "<SurfaceGenerator>"}};
  for (const auto& [file, element] : named) {
    const Launch run(decks_ / "out-of-scope/inputFiles" / file, 1);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.errors, HasSubstr(element));
  }
}

}  // namespace
}  // namespace flow3d::test
