#include "deck/decks.hpp"

namespace flow3d::test {
namespace {

using testing::Contains;

TEST(Deck, TheSampleMeansWhatItSays) {
  const Case input = read_text(sample_deck());

  EXPECT_THAT(input.mesh.axes[2].ends, ElementsAre(0, 20));
  EXPECT_EQ(input.gravity[2], -9.81);
  EXPECT_EQ(input.regions.at(0).material.fluid.compressibility, 4.5e-10);
  EXPECT_EQ(input.regions.at(0).material.pores.pressure, 2e7);
  EXPECT_EQ(input.regions.at(0).permeability[2], 5e-15);
  EXPECT_EQ(input.initial_values.at(0).specification.scale, 2e7);
  EXPECT_EQ(input.sources.at(0).scale, -0.5);
  EXPECT_EQ(input.dirichlet.at(0).sets.at(0).name, "producer");
  EXPECT_EQ(input.linear.backend, "hypre");
  EXPECT_EQ(input.newton.forcing.tolerance, 1e-8);
  EXPECT_EQ(input.schedule.events.at(1).target.kind, Target::Kind::solver);
  EXPECT_THAT(input.warnings, ElementsAre());
}

TEST(Deck, IncludedEntriesComeLastAndFindTheirOwnFiles) {
  const Scratch scratch;
  scratch.write("parts/t.txt", "0 10");
  scratch.write("parts/v.txt", "1 3");
  scratch.write("parts/more.xml", R"(<Problem>
    <Functions><TableFunction name="f" inputVarNames="{time}" coordinateFiles="{t.txt}" voxelFile="v.txt"/></Functions>
    <FieldSpecifications><SourceFlux name="late" setNames="{all}" scale="2" functionName="f"/></FieldSpecifications>
    </Problem>)");
  const std::string include = R"(<Problem><Included><File name="parts/more.xml"/></Included>)";

  const Case input =
      read_case({scratch.write("deck.xml", replaced(sample_deck(), "<Problem>", include))});

  ASSERT_EQ(input.sources.size(), 2);
  EXPECT_EQ(input.sources[1].name, "late");
  EXPECT_EQ(value_at(*input.sources[1].function, 5), 2);
}

TEST(Deck, AnIncludeCycleIsRefused) {
  const Scratch scratch;
  scratch.write("b.xml", "<Problem>\n<Included><File name=\"./a.xml\"/></Included></Problem>");
  const auto a =
      scratch.write("a.xml", "<Problem><Included><File name=\"b.xml\"/></Included></Problem>");
  EXPECT_THAT(error_from([&] { read_case({a}); }),
              AllOf(HasSubstr("b.xml:2"), HasSubstr("includes itself")));
}

TEST(Deck, ARepeatedBlockResetsItsAttributesAndSaysSo) {
  const std::string text =
      replaced(sample_deck(), "<Solvers>", R"(<Solvers gravityVector="{0,0,0}"/><Solvers>)");

  const Case input = read_text(text);

  EXPECT_EQ(input.gravity[2], -9.81);
  EXPECT_THAT(input.warnings, Contains(HasSubstr("gravityVector=\"{0,0,0}\" has no effect")));
}

TEST(Deck, SiloBecomesVtkAndSaysSo) {
  const Case input = read_text(replaced(sample_deck(), "<VTK", "<Silo"));

  EXPECT_EQ(input.plots.at(0).root, "plot");
  EXPECT_THAT(input.warnings, Contains(HasSubstr("becomes VTK")));
}

TEST(Deck, LinesAreRightWhateverTheEncodingAndLineEnds) {
  const std::string text =
      "<Problem>\r\n\r\n<Events\r\n  maxTime=\"1\"\r\n  maxTyme=\"1\"/></Problem>";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : text) utf16 += {letter, '\0'};

  for (const std::string& saved : {text, "\xEF\xBB\xBF" + text, utf16}) {
    EXPECT_THAT(error_from([&] { read_text(saved); }), HasSubstr("deck.xml:5: maxTyme"));
  }
}

const std::vector<Fault> faults = {
    {"newtonTol=", "newtonTolerance=", "nearest valid name is 'newtonTol'"},
    {"xMin=", "xmin=", "nearest valid name is 'xMin'"},
    {"<SourceFlux", "<SourceFlow", "nearest valid name is 'SourceFlux'"},
    {"{ injector }", "{ injecter }", "no set 'injecter'; the nearest valid name is 'injector'"},
    {R"("pressure" scale="2e7)", R"("presure" scale="2e7)", "nearest valid name is 'pressure'"},
    {"/Solvers/flow", "/Solvers/Flow", "nearest valid name is '/Solvers/flow'"},
    {"water, sandstone", "water, sandston", "nearest valid name is 'sandstone'"},
    {"solverType=\"cg\"", "solverType=\"gmers\"", "nearest valid name is 'gmres'"},
    {"objectPath=\"ElementRegions\"", "objectPath=\"ElementRegions/res\"", "name is 'reservoir'"},
    {"scale=\"-0.5\"", "scale=\"-0,5\"", "scale=\"-0,5\": '-0,5' is not a finite number"},
    {"scale=\"2e7\"", "scale=\"nan\"", "'nan' is not a finite number"},
    {"nx=\"{ 10 }\"", "nx=\"{ 1e1 }\"", "'1e1' is not a whole number"},
    {"nx=\"{ 10 }\"", "nx=\"{ 0 }\"", "must be positive"},
    {"nx=\"{ 10 }\"", "nx=\"10\"", "a list in braces"},
    {"{ 0, 100 }", "{ 100, 0 }", "must increase"},
    {"{ 0, 100 }", "{ 0, , 100 }", "item 2 is empty"},
    {"5e-14, 5e-14, 5e-15", "5e-14, 5e-14", "give 3"},
    {"5e-14, 5e-14, 5e-15", "5e-14, -1, 0", "must be zero or positive"},
    {"initialCondition=\"1\"", "initialCondition=\"true\"", "a flag is 0 or 1"},
    {"name=\"producer\"", "name=\"injector\"", "already used"},
    {"<VTK name=\"pressure\"", R"(<VTK name="pressure" plotFileRoot="../up")", "is not a name"},
    {" discretization=\"tpfa\"", "", "needs the attribute 'discretization'"},
    {"forceDt=\"3600\"", R"(forceDt="3600" forceDt="60")", "has 'forceDt' twice"},
    {"forceDt=\"3600\"", "timeFrequency=\"60\"", "a solver must run in every cycle"},
    {"</Mesh>", "</Mash>", "not well-formed XML"},
    {"<NullModel name=\"grains\"/>", "NullModel name=\"grains\"/>", "stands between elements"},
    {"<Outputs>", "<Output/><Outputs>", "nearest valid name is 'Outputs'"},
    {"<NullModel", "<BiotPorosity name=\"b\"/><NullModel", "does not support\n  <BiotPorosity>"},
    {"objectPath=\"ElementRegions\"", "objectPath=\"nodeManager\"",
     "does not support values on nodes"},
    {"<Outputs>",
     R"(<Functions><TableFunction name="f" coordinates="{0,1}" values="{1}"/></Functions><Outputs>)",
     "there are 1 values, but axes of 2 knots need 2"},
    {"<Outputs>",
     R"(<Functions><TableFunction name="f" coordinateFiles="{x}" voxelFile="v"/></Functions><Outputs>)",
     "/x: No such file"},
};

TEST(Deck, EachFaultIsReportedWithItsFileAndLine) { expect_faults(sample_deck(), faults); }

TEST(Deck, AFragmentSaysThatItMayBeOne) {
  EXPECT_THAT(error_from([] { read_case({own_input("parts/sandstone.xml")}); }),
              HasSubstr("run the file that includes it"));
}

TEST(Deck, SoIsEachOfAWell) {
  expect_faults(
      own_deck("wells.xml"),
      {{R"(wellControlsName="injection")", R"(wellControlsName="injecton")",
        "nearest valid name is 'injection'"},
       {R"(distanceFromHead="27")", R"(distanceFromHead="31")", "is only 30 m long"},
       {"{ { 0, 1 }, { 1, 2 } }", "{ { 1, 0 }, { 1, 2 } }", "rises"},
       {"{ { 0, 1 }, { 1, 2 } }", "{ { 0, 1 }, { 0, 2 } }", "branches at node 0"},
       {"250 [m**3/day]", "-250 [m**3/day]", "must be zero or positive"},
       {R"(statusTableName="open")", R"(statusTableName="channel")", "interpolation=\"lower\""},
       {R"(statusTableName="open")", R"(targetPhaseRate="1")",
        "only targetBHP and targetTotalRate"},
       {R"(control="totalVolRate")", R"(control="totalVolumeRate")",
        "nearest valid name is 'totalVolRate'"},
       {"/Solvers/field", "/Solvers/flow", "one part of a <SinglePhaseReservoir>"},
       {"{ reservoir, injector, producer }", "{ reservoir, injector }", "list 'producer' too"}});
}

TEST(Deck, SoIsEachOfAFunction) {
  expect_faults(own_deck("fault.xml"),
                {{"p - 1e7", "q - 1e7", "Unexpected token"},
                 {"p - 1e7", "p**2", "pow(x, 3)"},
                 {"p - 1e7", "p = 1", "is written =="},
                 {"p - 1e7", "1,5 * p", "the decimal mark is a point"},
                 {"{ ramp, cycle }", "{ ramp, rate }", "'rate' contains itself"},
                 {R"(functionName="atRest")", R"(functionName="rise")", "only time and faceCenter"},
                 {"{ faceCenter }", "{ time }", "these are 1 numbers"}});
}

TEST(Deck, AnEntryThatGeosWouldDropIsRefused) {
  expect_faults(sample_deck(), {{R"("pressure" scale="1.8e7")", R"("perm_permeability" scale="1")",
                                 "add initialCondition"}});
  expect_faults(replaced(sample_deck(), "<Outputs>", R"(<Functions><SymbolicFunction name="f"
      inputVarNames="{ time }" variableNames="{ t }" expression="t"/></Functions><Outputs>)"),
                {{R"(scale="-0.5")", R"(functionName="f")", "would multiply this function by 0"}});
}

TEST(Deck, TheDefaultValuesSetAFluidThatHasNoOthers) {
  std::string text = replaced(sample_deck(), R"(defaultDensity="1000")", R"(defaultDensity="800")");
  const auto density = [&] { return read_text(text).regions[0].material.fluid.density; };
  EXPECT_EQ(density(), 1000);

  text = replaced(text, R"(referenceDensity="1000")", "");
  EXPECT_EQ(density(), 800);
}

}  // namespace
}  // namespace flow3d::test
