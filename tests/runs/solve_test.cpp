// flow3d-solve, as a user runs it.

#include <sys/stat.h>

#include <cmath>
#include <iterator>
#include <set>
#include <sstream>

#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

std::string solve_command(const fs::path& matrix, const std::string& arguments) {
  setenv("MATRIX", matrix.c_str(), 1);
  setenv("PLACE", matrix.parent_path().c_str(), 1);
  return R"("$FLOW3D_SOLVE" "$MATRIX" -o "$FOLDER/x.mtx" --json "$FOLDER/result.json" )" +
         arguments;
}

/// Its shell knows the matrix's folder as $PLACE.
struct Solve : Job {
  Solve(const fs::path& matrix, int ranks, const std::string& arguments = "")
      : Job(ranks, solve_command(matrix, arguments)) {}

  nlohmann::json json() const { return nlohmann::json::parse(text_of(folder / "result.json")); }

  std::vector<double> x() const {
    std::istringstream file(text_of(folder / "x.mtx"));
    std::string line;
    std::getline(std::getline(file, line), line);
    return {std::istream_iterator<double>(file), {}};
  }
};

testing::Matcher<std::vector<double>> is_near(const std::vector<double>& x, double error) {
  return testing::Pointwise(testing::DoubleNear(error), x);
}

/// -x'' on three points.
const std::string rod =
    "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n";

TEST(Solve, SaysWhatItSawAndChoseAndWritesTheAnswer) {
  const Scratch files;
  files.write("b.mtx", "%%MatrixMarket matrix array real general\n3 1\n4\n0\n0\n");
  for (const std::string& solver : solvers()) {
    const Solve ones(files.write("A.mtx", rod), 4, "--solver " + solver);
    const Solve given(files / "A.mtx", 1, R"(-b "$PLACE/b.mtx" --solver )" + solver);

    ASSERT_EQ(ones.status + given.status, 0) << ones.errors << given.errors;
    EXPECT_THAT(ones.x(), is_near({1.5, 2, 1.5}, 1e-7));
    EXPECT_THAT(given.x(), is_near({3, 2, 1}, 1e-7));
    EXPECT_THAT(ones.log, AllOf(HasSubstr("all ones"), HasSubstr("symmetric, with a positive"),
                                HasSubstr("method     " + solver + ", cg")));
    EXPECT_EQ(ones.json()["converged"], true);
    EXPECT_EQ(ones.json()["nonzeros"], 7);
  }
}

TEST(Solve, TakesTheVectorsThatComeWithTheMatrixAndReportsEachWarning) {
  const Scratch files;
  const std::string text = replaced(rod, "3 3 5", "%%AMGX rhs solution\n3 3 5") + "4 0 0\n3 2 1";

  const Solve run(files.write("A.mtx", text), 2);

  EXPECT_THAT(run.x(), ElementsAre(3, 2, 1));
  EXPECT_EQ(run.json()["iterations"], 0);
  EXPECT_THAT(run.json()["warnings"].dump(), HasSubstr("the last line has no end"));
}

TEST(Solve, AFailureHasItsStatusAndLeavesNoSolution) {
  const Scratch files;
  const Solve unreachable(files.write("A.mtx", rod), 2, "--preconditioner none --max-iterations 1");
  const Solve truncated(files.write("cut.mtx", replaced(rod, "3 3 2\n", "")), 3);
  const Solve unfit(files.write("zero.mtx", replaced(rod, "3 3 2", "3 3 0")), 3, "--method cg");

  expect_one_error(unreachable, 3, "iteration limit after 1 iterations");
  expect_one_error(truncated, 2, "cut.mtx:6: the file ends after 4 of the 5");
  expect_one_error(unfit, 2, "first in row 3");
  for (const Solve* solve : {&unreachable, &truncated, &unfit}) {
    EXPECT_EQ(solve->json()["converged"], false);
    EXPECT_FALSE(fs::exists(solve->folder / "x.mtx"));
  }
}

TEST(Solve, NeverOverwritesItsInput) {
  const Scratch files;
  setenv("MATRIX", files.write("A.mtx", rod).c_str(), 1);

  expect_one_error(Job(1, R"("$FLOW3D_SOLVE" "$MATRIX" --json "$MATRIX")"), 2, "named twice");
  EXPECT_EQ(text_of(files / "A.mtx"), rod);
}

TEST(Solve, WritesThroughALinkAndLeavesAPipeAlone) {
  const Scratch files;
  fs::create_symlink("x.mtx", files / "link");
  mkfifo((files / "pipe").c_str(), 0600);
  files.write("A.mtx", rod);
  setenv("PLACE", files.path().c_str(), 1);

  const Job linked(1, R"("$FLOW3D_SOLVE" "$PLACE/A.mtx" -o "$PLACE/link")");
  const Job piped(1, R"("$FLOW3D_SOLVE" "$PLACE/A.mtx" -o "$PLACE/pipe")");

  EXPECT_THAT(text_of(files / "x.mtx"),
              testing::ContainsRegex("\n3 1\n1\\.(5\n|49999999|50000000)"))
      << linked.errors;
  expect_one_error(piped, 2, "is a device or a pipe");
  EXPECT_TRUE(fs::is_symlink(files / "link") && fs::is_fifo(files / "pipe"));
}

#if FLOW3D_HAS_HYPRE
TEST(Solve, ACoarseningForCpusIsReplacedOnAGpu) {
  const Scratch files;
  for (const std::string name : {"Falgout", "HMIS"}) {
    const Solve solve(files.write("A.mtx", rod), 1, "--amg-coarsening " + name);

    EXPECT_EQ(solve.status, 0) << solve.errors;
    EXPECT_THAT(solve.log, HasSubstr((config::has_gpu ? "PMIS replaces " : "BoomerAMG (") + name));
  }
}
#endif

// Without compressibility the equations are linear, so the first update is the whole step.
TEST(Solve, ReplaysTheSimulatorsSystemWhateverThePartition) {
  const Scratch files;
  const fs::path deck = files.write("deck.xml", R"(<Problem>
<Solvers gravityVector="{0, 0, 0}"><SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{all}">
<LinearSolverParameters solverType="direct"/></SinglePhaseFVM></Solvers>
<Mesh><InternalMesh name="mesh" elementTypes="{C3D8}" xCoords="{0, 4}" yCoords="{0, 6}" zCoords="{0, 2}"
 nx="{4}" ny="{6}" nz="{2}" cellBlockNames="{block}"/></Mesh>
<Geometry><Box name="in" xMin="{-1, -1, -1}" xMax="{1.1, 1.1, 1.1}"/>
<Box name="out" xMin="{1.9, 4.9, 0.9}" xMax="{5, 7, 3}"/></Geometry>
<Events maxTime="1"><PeriodicEvent name="steps" forceDt="1" target="/Solvers/flow"/></Events>
<NumericalMethods><FiniteVolume><TwoPointFluxApproximation name="tpfa"/></FiniteVolume></NumericalMethods>
<ElementRegions><CellElementRegion name="all" cellBlocks="{*}" materialList="{water, rock}"/></ElementRegions>
<Constitutive><CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"/>
<CompressibleSolidConstantPermeability name="rock" solidModelName="none" porosityModelName="phi" permeabilityModelName="k"/>
<NullModel name="none"/><ConstantPermeability name="k" permeabilityComponents="{1e-12, 1e-12, 1e-12}"/>
<PressurePorosity name="phi" defaultReferencePorosity="0.2" referencePressure="0" compressibility="0"/></Constitutive>
<FieldSpecifications><SourceFlux name="in" objectPath="ElementRegions/all" scale="-0.01" setNames="{in}"/>
<SourceFlux name="out" objectPath="ElementRegions/all" scale="0.01" setNames="{out}"/></FieldSpecifications>
</Problem>)");
  const Launch run(deck, 3, R"(--dump-system "$FOLDER/new/first")");
  ASSERT_EQ(run.status, 0) << run.errors;

  const Solve replay(run.folder / "new/first_A.mtx", 2, R"(-b "$PLACE/first_b.mtx")");

  ASSERT_EQ(replay.status, 0) << replay.errors;
  EXPECT_GT(run.pressure().front(), 1000);
  EXPECT_THAT(replay.x(), is_near(run.pressure(), 0.01));
  EXPECT_THAT(run.log, HasSubstr("The datum"));
  EXPECT_THAT(replay.log, HasSubstr("The mean of x in each is 0"));
}

TEST(Solve, ADumpWithWellsHasARowForEach) {
  // The second has inactive cells, and so gaps among its ids.
  for (const char* deck : {"wells.xml", "faulted.xml"}) {
    const Launch run(own_input(deck), 2, R"(--dump-system "$FOLDER/wells")");

    const Solve replay(run.folder / "wells_A.mtx", 1, R"(-b "$PLACE/wells_b.mtx")");

    ASSERT_EQ(replay.status, 0) << replay.errors;
    std::set<std::string> wells;
    for (const Record& row : records_of(run.folder / "wells.csv"))
      wells.insert(row.text.at("well"));
    EXPECT_EQ(replay.json()["rows"], run.pressure().size() + wells.size());
  }
}

// The norms of x are those of a sparse LU factorisation.
TEST(Solve, ReplacesItsOwnFilesAndNoOthers) {
  const Scratch files;
  setenv("FILES", files.path().c_str(), 1);
  const std::string solve = R"("$FLOW3D_SOLVE" "$FLOW3D_INPUTS/laplace.mtx" )";
  const std::string mine = "%%MatrixMarket matrix array real general\n1 1\n7\n";
  files.write("mine", mine);

  for (int turn = 0; turn < 2; ++turn)
    EXPECT_EQ(Job(1, solve + R"(-o "$FILES/x.mtx" --json "$FILES/x.json")").status, 0);
  for (const char* option : {"-o", "--json"})
    expect_one_error(Job(2, solve + option + R"( "$FILES/mine")"), 2, "was not written by flow3d");
  EXPECT_EQ(text_of(files / "mine"), mine);
}

TEST(Collection, HarwellBoeingMatricesAreSolved) {
  const fs::path folder = fs::path(setting("FLOW3D_REFERENCE_DIR")) / "data/matrices";
  if (!fs::exists(folder)) GTEST_SKIP() << "there is no " << folder;
  const std::map<std::string, double> norms{{"sherman1", 1.9294379e4}, {"sherman5", 9.3925986e2},
                                            {"orsirr_1", 3.8398541},   {"gr_30_30", 4.1009375e2},
                                            {"1138_bus", 9.5738431e3}, {"bcsstk03", 9.5424461e-5},
                                            {"west0067", 2.6368386e1}};

  for (const auto& [name, norm] : norms) {
    for (const int ranks : {1, 3}) {
      const Solve solve(folder / (name + ".mtx"), ranks);

      ASSERT_EQ(solve.status, 0) << name << solve.log << solve.errors;
      double squares = 0;
      for (const double value : solve.x()) squares += value * value;
      EXPECT_NEAR(std::sqrt(squares) / norm, 1, 1e-5) << name;
    }
  }
}

}  // namespace
}  // namespace flow3d::test
