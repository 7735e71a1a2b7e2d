#include "deck/decks.hpp"

namespace flow3d::test {
namespace {

TEST(ThermalDeck, GivesItsModelsToRegionsAndWells) {
  const Case input = read_text(own_deck("doublet.xml"));

  EXPECT_EQ(input.heat.value().capacity, 4180);
  EXPECT_EQ(input.regions[1].material.fluid.density_law, Law::exponential);
  EXPECT_EQ(input.regions[1].thermal.rock.capacity, 2.2e6);
  EXPECT_DOUBLE_EQ(input.wells[1].thermal.viscosity.at(1).value, 0.797);
  EXPECT_EQ(input.wells[0].controls.injection_temperature, 30);
  EXPECT_EQ(input.face_temperatures.size(), 2);
}

TEST(ThermalDeck, FaultsAreNamedOnTheirLine) {
  expect_faults(
      own_deck("doublet.xml"),
      {{"water, sand, conduction", "water, sand",
        "0 models of the kind SinglePhaseThermalConductivity"},
       {R"(name="wells")", R"(name="wells" isThermal="0")", "give both solvers the same"},
       {R"(="rockHeat"/>)", R"(="rock"/>)", "rockHeat"},
       {"4.5e-4", "-4.5e-4", "zero or positive"},
       {"2.5, 2.5, 2.5", "2.5, 0, 2.5", "positive"},
       {"referenceVolumetricHeatCapacity", "volumetricHeatCapacity",
        "write referenceVolumetricHeatCapacity"},
       {R"(viscosityTableName="viscosity")", R"(viscosityTableName="thickness")", "thickness"},
       {R"(specificHeatCapacity=)",
        R"(temperatureViscosityCoefficient="0.02" specificHeatCapacity=)",
        "give a viscosityTableName"}});
}

TEST(ThermalDeck, WhatHeatNeedsIsAskedFor) {
  const auto error_with = [](const std::string& from, const std::string& to) {
    return error_from([&] { read_text(replaced(own_deck("doublet.xml"), from, to)); });
  };
  EXPECT_THAT(error_with(R"(isThermal="1")", ""), HasSubstr("give the flow solver isThermal"));
  EXPECT_THAT(error_with(R"(injectionTemperature="30")", ""),
              HasSubstr("needs an injectionTemperature"));
  EXPECT_THAT(
      error_from([] {
        read_text(replaced(sample_deck(), R"(name="flow")", R"(name="flow" isThermal="1")"));
      }),
      HasSubstr("must be a <ThermalCompressibleSinglePhaseFluid>"));
  EXPECT_THAT(error_with("2.82e-4", "0"), HasSubstr("a viscosity is positive"));
  EXPECT_THAT(error_with(R"(solidInternalEnergyModelName="rockHeat")", ""),
              HasSubstr("solidInternalEnergyModelName"));
}

TEST(ThermalDeck, AnInflowTemperatureWithoutHeatIsWarnedOf) {
  const Case input = read_text(replaced(own_deck("wells.xml"), R"(type="injector")",
                                        R"(type="injector" injectionTemperature="300")"));

  EXPECT_THAT(input.warnings, testing::Contains(HasSubstr("injectionTemperature has no effect")));
}

TEST(ThermalDeck, LikelyMistakesAreWarnedOf) {
  const auto warnings_with = [](const std::string& from, const std::string& to) {
    return read_text(replaced(own_deck("doublet.xml"), from, to)).warnings;
  };
  EXPECT_THAT(warnings_with("", ""), testing::IsEmpty());
  EXPECT_THAT(warnings_with(R"(specificHeatCapacity="4180")", ""),
              ElementsAre(HasSubstr("carries no heat")));
  EXPECT_THAT(warnings_with(R"(temperatureVsElevationTableName="geotherm")", ""),
              ElementsAre(HasSubstr("no initial temperature")));
  EXPECT_THAT(warnings_with(R"(type="producer")", R"(type="producer" injectionTemperature="9")"),
              ElementsAre(HasSubstr("on a producer")));
}

TEST(ThermalDeck, ARectangleMayStandButNotBeUsed) {
  const std::string text = replaced(own_deck("doublet.xml"), "<Functions>",
                                    R"(<Geometry><Rectangle name="crack"/></Geometry><Functions>)");
  EXPECT_TRUE(read_text(text).heat);
  expect_faults(text, {{"{ zpos }", "{ crack }", "a <Rectangle> as a set"}});
}

}  // namespace
}  // namespace flow3d::test
