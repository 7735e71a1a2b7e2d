// Decks for an older or a newer GEOS.

#include <regex>

#include "deck/decks.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

TEST(Releases, AnOlderSpellingIsToldTheNewOne) {
  expect_faults(
      sample_deck(),
      {{"<InternalMesh", R"(<PAMELAMeshGenerator/><InternalMesh)", "write <VTKMesh>"},
       {"</Mesh>", "<InternalWell/></Mesh>", "move it into the <InternalMesh>"},
       {"newtonMaxIter=", "dtCutIterLimit=", "write timeStepDecreaseIterLimit"},
       {R"(name="flow")", R"(name="flow" fluidNames="{ water }")", "materialList now names"},
       {R"("ElementRegions")", R"("ElementRegions/reservoir/elementSubRegions/cells")",
        "write ElementRegions/reservoir/cells"}});
}

TEST(Releases, WhatCannotChangeTheAnswerIsAccepted) {
  std::string text = sample_deck();
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
           {R"(name="flow")", R"(name="flow" writeStatistics="all" usePhysicsScaling="0")"},
           {R"("cg" preconditionerType="amg" krylovTol="1e-8"/>)",
            R"("direct" krylovTol="1.0"><Multiscale any="1"/></LinearSolverParameters>)"},
           {"</Solvers>", R"(<WellManager name="idle" targetRegions="{ }"/></Solvers>)"},
           {"<Outputs>",
            R"(<Functions><TableFunction name="f" inputVarScale="{ 1.0 }" coordinateFiles="{}"
              coordinates="{ 0 }" values="{ 1 }"/></Functions><Outputs><MemoryStats name="m"/>)"},
           {"<Geometry>", "<Geometry>>"}}) {
    text = replaced(text, from, to);
  }

  EXPECT_THAT(read_text(text).warnings, testing::Contains(HasSubstr("the text '>' stands")));
}

TEST(Releases, TheRestIsRefusedAsNewerGeos) {
  expect_faults(
      own_deck("wells.xml"),
      {{"<Perforation ", R"(<Perforation perfStatusTable="{{0, 9}, {0, 1}}" )", "newer GEOS"},
       {"<TableFunction ", R"(<TableFunction inputVarScale="{ 2 }" )", "newer GEOS"},
       {"</Solvers>", "<AcousticDG/></Solvers>", "newer GEOS"}});
}

TEST(Releases, ARunWithoutAnEndLastsTenThousandYears) {
  const std::string endless = replaced(sample_deck(), R"( maxTime="86400")", "");

  EXPECT_NEAR(read_text(endless).schedule.end / (365.25 * 86400), 1e4, 1);
  EXPECT_THAT(
      error_from([] { read_text(replaced(sample_deck(), "<Outputs>", "<Events/><Outputs>")); }),
      HasSubstr("would never end"));
}

TEST(Releases, EpsilonWidensAShape) {
  SmallDeck deck;
  deck.geometry = R"(<Box name="b" xMin="{0,0,0}" xMax="{1,1,1}" epsilon="0.1"/>
    <ThickPlane name="p" origin="{0,0,0}" normal="{0,0,1}" thickness="2" epsilon="0.1"/>
    <Cylinder name="c" firstFaceCenter="{0,0,0}" secondFaceCenter="{0,0,1}" outerRadius="1" epsilon="0.1"/>)";
  const Case input = deck.read();

  for (int k = 1; k <= 3; ++k) {
    EXPECT_TRUE(is_inside(input.sets[k].shape, {1.09, 0, 1.09})) << k;
    EXPECT_FALSE(is_inside(input.sets[k].shape, {0.5, 0, 1.11})) << k;
  }
}

/// One injector under a <WellManager>.
std::string managed_deck() {
  SmallDeck deck;
  deck.add_well(50, 50, "");
  deck.add_table("rates", {0, 10}, {0.5, 0.25});
  return std::regex_replace(deck.text(), std::regex("<SinglePhaseWell .*</SinglePhaseWell>"),
                            R"(<WellManager name="wells" targetRegions="{ w1 }" useMass="0">
    <SinglePhaseWell name="w1" type="injector" control="totalVolRate" estimateWellSolution="1">
      <MaximumBHPConstraint name="limit" targetBHP="3e7" referenceElevation="4"/>
      <InjectionVolumeRateConstraint name="rate" constraintScheduleTableName="rates"/>
    </SinglePhaseWell></WellManager>)");
}

TEST(Releases, AWellManagersConstraintsAreTheTargets) {
  const Case input = read_text(managed_deck());

  const WellControls& controls = input.wells.at(0).controls;
  EXPECT_TRUE(controls.injector);
  EXPECT_EQ(controls.first_control, Control::rate);
  EXPECT_EQ(controls.reference_elevation, 4);
  EXPECT_THAT(controls.bhp.values, ElementsAre(3e7));
  EXPECT_THAT(controls.rate.values, ElementsAre(0.5, 0.25));
  EXPECT_EQ(input.rates_folder, "wells_rates");

  expect_faults(managed_deck(),
                {{"<MaximumBHP", "<MinimumBHP", "an injector takes one <MaximumBHPConstraint>"},
                 {"<InjectionVolumeRate", "<InjectionMassRate", "newer GEOS"}});
}

}  // namespace
}  // namespace flow3d::test
