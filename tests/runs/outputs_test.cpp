#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"

#if FLOW3D_ENABLE_HDF5
#include "output/hdf5_file.hpp"
#endif

namespace flow3d::test {
namespace {

TEST(Outputs, WellsAndStatisticsAgreeWithTheState) {
  const Scratch scratch;
  const Launch run(
      scratch.write("deck.xml", replaced(own_deck("wells.xml"), "60 [day]", "25 [day]")), 3,
      "-p cells 8");
  ASSERT_EQ(run.status, 0) << run.errors;

  const std::vector<Record> wells = records_of(run.folder / "wells.csv");
  ASSERT_EQ(wells.size(), 50);
  EXPECT_NEAR(wells[1]["surface_rate_m3_s"], -400.0 / 86400, 1e-9);
  EXPECT_NEAR(records_of(run.folder / "wells_rates/injection.csv").at(0)["volume_rate_m3_s"],
              250.0 / 86400, 1e-9);
  EXPECT_EQ(wells[48].text.at("control"), "shut");
  EXPECT_EQ(wells[48]["mass_rate_kg_s"], 0);

  const Record last = records_of(run.folder / "statistics/reservoir.csv").back();
  const Values p = run.pressure();
  EXPECT_EQ(last["time_s"], 25 * 86400);
  EXPECT_EQ(last["min_pressure_Pa"], *std::min_element(p.begin(), p.end()));
  EXPECT_NEAR(last["mean_pressure_Pa"], std::accumulate(p.begin(), p.end(), 0.0) / 160, 1e-3);
  EXPECT_NEAR(last["mass_kg"], run.report()["total_mass"], 1e-2);
}

TEST(Outputs, ANestedPlotEndsWithItsParent) {
  const Scratch scratch;
  for (const std::string parent : {"PeriodicEvent", "SoloEvent"}) {
    std::string text =
        replaced(sample_deck(), R"(<PeriodicEvent name="plots" timeFrequency="21600")",
                 "<" + parent + R"( name="first" endTime="3600"><PeriodicEvent name="plots")");
    const std::string closed = R"(/Outputs/pressure"/></)" + parent + ">";
    text = replaced(text, R"(/Outputs/pressure"/>)", closed);

    const Launch run(scratch.write("deck.xml", replaced(text, "86400", "7200")), 1,
                     "--solver kokkos");

    EXPECT_EQ(selected(run.folder / "pressure.pvd", "//DataSet[last()]/@timestep"), "0");
  }
}

#if FLOW3D_ENABLE_HDF5
TEST(Outputs, GaugesRecordTheSameOnAnyRanksAndAcrossARestart) {
  const Launch one(own_input("fault.xml"), 1);
  const Launch three(own_input("fault.xml"), 3, "-y 3");
  ASSERT_EQ(three.status, 0) << three.errors;
  setenv("SAME", three.folder.path().c_str(), 1);
  ASSERT_EQ(Job(2, R"("$FLOW3D_PROGRAM" -i "$DECK" -o "$SAME" -r "$SAME/fault_restart_000000012")")
                .status,
            0);

  const Hdf5File expected(one.folder / "gauges.hdf5");
  const Hdf5File file(three.folder / "gauges.hdf5");
  const Values times = file.read("pressure Time");
  ASSERT_EQ(times.size(), 12);
  EXPECT_EQ(times[11], 11 * 7200);
  ASSERT_EQ(file.read("pressure well").size(), 12 * 8);
  EXPECT_LT(largest_difference(file.read("pressure well"), expected.read("pressure well")), 0.01);
  const Values centres = file.read("pressure elementCenter well");
  EXPECT_THAT(Values(centres.begin(), centres.begin() + 9),
              ElementsAre(25, 25, 2.5, 35, 25, 2.5, 25, 35, 2.5));
  EXPECT_EQ(file.read("facePressure xpos").back(), 1e7 - 9854 * 7.5);
}

TEST(Outputs, AGateOpensWhenThePressureHasRisen) {
  const Scratch scratch;
  const std::string text = replaced(own_deck("fault.xml"), "<VTK",
                                    R"(<VTK format="ascii" fieldNames="{ localToGlobalMap }")");
  const Launch run(scratch.write("deck.xml", text), 2);
  ASSERT_EQ(run.status, 0) << run.errors;
  const Values gauges = Hdf5File(run.folder / "gauges.hdf5").read("pressure well");
  const auto risen =
      std::find_if(gauges.begin(), gauges.end(), [](double p) { return p > 1.05e7; });
  const std::ptrdiff_t record = (risen - gauges.begin()) / 8;

  const double first_plot = std::stod(selected(run.folder / "pressure.pvd", "//DataSet/@timestep"));

  EXPECT_GT(first_plot, 7200.0 * (record - 1));
  EXPECT_LE(first_plot, 7200.0 * record);
  EXPECT_EQ(plotted(run.folder / "pressure.pvd", 86400, "pressure"), run.pressure());
  EXPECT_NEAR(run.report()["mass_balance_error"], 0, 1e-10);
  const double injected = -records_of(run.folder / "injected/injection.csv").back()["withdrawn_kg"];
  double expected = 0;
  for (int second = 0; second < 86400; ++second) {
    const double hours = (second + 0.5) / 3600;
    expected += 0.2 * std::min(hours / 10, 1.0) * (1 + 0.3 * std::sin(M_PI * hours / 12));
  }
  EXPECT_NEAR(injected, expected, 1e-3);
}
#endif

}  // namespace
}  // namespace flow3d::test
