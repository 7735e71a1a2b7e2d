// inputs/anticline.xml, and what can be wrong with its files.

#include <fmt/format.h>

#include <regex>

#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

class Vtk : public testing::Test {
 protected:
  /// A copy of the deck and its files, with one change in one of them.
  fs::path changed(const std::string& file, const std::string& from, const std::string& to) const {
    fs::create_directories(scratch_ / "parts");
    for (const char* name : {deck, mesh, well})
      scratch_.write(name, name == file ? replaced(own_deck(name), from, to) : own_deck(name));
    return scratch_ / deck;
  }

  static constexpr const char* deck = "anticline.xml";
  static constexpr const char* mesh = "parts/anticline.vtk";
  static constexpr const char* well = "parts/producer.vtk";
  Scratch scratch_;
};

#if FLOW3D_ENABLE_VTK

/// The deck with the file one.vtk in place of its box.
std::string on_one_vtk(const SmallDeck& small, const std::string& block, const char* z_scale) {
  return std::regex_replace(
      replaced(small.text(), R"(cellBlocks="{ cells }")", "cellBlocks=\"{ " + block + " }\""),
      std::regex("<InternalMesh[^]*</InternalMesh>"),
      fmt::format(R"(<VTKMesh name="grid" file="one.vtk" scale="{{ 1, 1, {} }}"/>)", z_scale));
}

TEST_F(Vtk, TheAnswerIsTheSameOnAnyRanksAndSolver) {
  const Launch first(own_input(deck), 1);
  ASSERT_EQ(first.status, 0) << first.errors;
  EXPECT_EQ(first.report()["cells"], 90);
  EXPECT_NEAR(first.report()["mass_balance_error"], 0, 1e-9);
  EXPECT_THAT(first.log, AllOf(HasSubstr("on 7 cell faces"), HasSubstr("from K-orthogonal")));

  for (const std::string& solver : solvers()) {
    const Launch run(own_input(deck), 3, "--solver " + solver);
    EXPECT_LT(largest_difference(run.pressure(), first.pressure()), 0.1);
  }
  const Launch slabs(changed(deck, "<VTKMesh", R"(<VTKMesh partitionRefinement="0")"), 2);
  EXPECT_LT(largest_difference(slabs.pressure(), first.pressure()), 0.1);
}

TEST_F(Vtk, AByteOrderMarkChangesNothing) {
  const Launch marked(changed(mesh, "# vtk", "\xEF\xBB\xBF# vtk"), 1);

  ASSERT_EQ(marked.status, 0) << marked.errors;
  EXPECT_EQ(marked.pressure(), Launch(own_input(deck), 1).pressure());
}

TEST_F(Vtk, GmshsPhysicalGroupsServeAsTheAttribute) {
  const Launch usual(own_input(deck), 1);

  for (const char* array : {"CellEntityIds", "gmsh:physical"})
    EXPECT_EQ(Launch(changed(mesh, "attribute", array), 1).pressure(), usual.pressure());
}

TEST_F(Vtk, AReversedMemberBelongsToItsPhysicalGroup) {
  scratch_.write(
      "one.vtk",
      "# vtk DataFile Version 2.0\nGmsh\nASCII\nDATASET UNSTRUCTURED_GRID\n"
      "POINTS 4 double\n0 0 0 1 0 0 0 1 0 0 0 1\nCELLS 3 13\n3 0 1 2\n3 0 1 3\n4 0 1 2 3\n"
      "CELL_TYPES 3\n5 5 10\nCELL_DATA 3\nSCALARS CellEntityIds int 1\nLOOKUP_TABLE default\n1 -1 "
      "7\n");
  SmallDeck small;
  small.hold_faces("1", R"(scale="3e7")");

  const Launch run(scratch_.write(deck, on_one_vtk(small, "7", "1")), 1);

  EXPECT_THAT(run.log, HasSubstr("on 2 cell faces")) << run.errors;
}

TEST_F(Vtk, AWellFromAFileIsThatOfItsPolyline) {
  std::string text = text_of(changed(deck, "</VTKWell", "</InternalWell"));
  text = replaced(text, R"(<VTKWell name="producer" file="parts/producer.vtk")",
                  R"(<InternalWell name="producer" polylineSegmentConn="{{0, 1}, {1, 2}}"
                     polylineNodeCoords="{{430, 250, -1900}, {430, 250, -1955}, {470, 250, -1965}}")");

  const Launch internal(scratch_.write(deck, text), 1);

  EXPECT_EQ(internal.pressure(), Launch(own_input(deck), 1).pressure());
}

TEST_F(Vtk, ARestartFollowsTheMeshsNumbersAndNotItsPlace) {
  const Launch whole(own_input(deck), 1);
  setenv("RESTART", (whole.folder / "anticline_restart_000000005.root").c_str(), 1);
  const std::string resume = R"(-r "$RESTART")";

  const Launch rest(changed(deck, "parts/anticline", "./parts/anticline"), 3, resume);
  ASSERT_EQ(rest.status, 0) << rest.errors;
  EXPECT_LT(largest_difference(rest.pressure(), whole.pressure()), 0.1);

  expect_one_error(Launch(changed(mesh, "0.24", "0.25"), 1, resume), 2, "differs in <Mesh>");
}

TEST_F(Vtk, FaultsAreNamed) {
  struct Fault {
    const char *file, *from, *to, *message;
  };
  const char* first_cell = "8 0 1 10 9 54 55 64 63";
  const std::vector<Fault> faults{
      {mesh, first_cell, "8 54 55 64 63 0 1 10 9", "cell 0, at (50, 50, -1991), is inverted"},
      {mesh, first_cell, "8 0 1 10 9 0 1 10 9", "has no volume"},
      {mesh, first_cell, "8 10 11 20 19 64 65 74 73", "cells 0 and 10 lie on the same side"},
      {mesh, first_cell, "8 0 1 10 9 54 55 64 216", "cell 0 has the point 216"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 140\n10", "cell 0 has 8 points"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 140\n25", "vtkQuadraticHexahedron"},
      {mesh, "CELLS 140 1180", "CELLS 140 1040", "vtk:30: CELLS: 140 cells take 1180 numbers"},
      {mesh, "CELLS 140 1180", "FIELD f 1\ncells 1 1 int 7\nCELLS 140 1040", "not 1040"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 139\n", "139 for 140 CELLS"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 140\n42", "cell 0 is a polyhedron, but"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 140\n9", "is that of a vtkQuad"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 140\n0", "is that of a vtkEmptyCell"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 140\n2", "is that of a vtkPolyVertex"},
      {mesh, "CELL_TYPES 140\n12", "CELL_TYPES 140\n7", "is that of a vtkPolygon"},
      {well, "LINES 1 4", "LINES 1 3", "take 4 numbers"},
      {well, "LINES 1 4\n3 0 1 2", "LINES 2 5\n3 0 1 2\n0", "a cell without points"},
      {mesh, "POINTS 216", "POINTS 2160", "VTK cannot read"},
      {mesh, "0.24", "-999", "'PORO' gives cell 0 the value -999"},
      {deck, "0, 0, -2000", "0, 0, -3000", "'upper' of 'producer'"},
      {well, "LINES 1 4\n3 0 1 2", "LINES 2 6\n2 0 1\n2 0 2", "does not start where"},
      {deck, "PORO", "PHI", "no cell array 'PHI'"},
      {deck, "PERM, PORO", "PORO, PERM", "needs kx, ky and kz"},
      {deck, "{ spill }", "{ PORO }", "convert the cell array"},
      {deck, "<VTKMesh", R"(<VTKMesh regionAttribute="zone")", "no cell array 'zone'"},
      {deck, "<VTKMesh", R"(<VTKMesh regionAttribute="PORO")", "is 0.24 for cell 0"},
      {mesh, "attribute", "zone", "name their array in regionAttribute"},
      {deck, "<VTKMesh", R"(<VTKMesh useGlobalIds="1")", "global ids"},
      {deck, "<VTKMesh", R"(<VTKMesh faceBlocks="{ fault }")", "fractures"},
      {deck, "3_hexahedra, ", "", "'3_hexahedra' is in no region"},
      {deck, "anticline.vtk", "absent.vtk", "No such file"},
      {deck, "anticline.vtk", "anticline.grdecl", "not named as a VTK file"}};

  for (std::size_t k = 0; k < faults.size(); ++k) {
    const auto& [file, from, to, message] = faults[k];
    SCOPED_TRACE(to);
    expect_one_error(Launch(changed(file, from, to), k % 3 == 0 ? 3 : 1, "--check"), 2, message);
  }
}

TEST_F(Vtk, SoAreThoseOfAPolyhedronInXml) {
  const std::string tetrahedron = R"(<VTKFile type="UnstructuredGrid"><UnstructuredGrid>
    <Piece NumberOfPoints="4" NumberOfCells="1">
    <Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">0 0 0 1 0 0 0 1 0 0 0 1</DataArray></Points>
    <Cells><DataArray type="Int64" Name="connectivity" format="ascii">0 1 2 3</DataArray>
    <DataArray type="Int64" Name="offsets" format="ascii">4</DataArray>
    <DataArray type="UInt8" Name="types" format="ascii">42</DataArray>
    <DataArray type="Int64" Name="faces" format="ascii">4 3 0 2 1 3 0 1 3 3 1 2 3 3 2 0 3</DataArray>
    <DataArray type="Int64" Name="faceoffsets" format="ascii">17</DataArray>
    </Cells></Piece></UnstructuredGrid></VTKFile>)";
  const auto with = [&](const std::string& from, const std::string& to) {
    scratch_.write("one.vtu", replaced(tetrahedron, from, to));
    return Launch(changed(deck, mesh, "one.vtu"), 1, "--check");
  };

  expect_one_error(with("", ""), 2, "no cell array 'PERM'");  // Its cell was read.
  expect_one_error(with(">4 3 0", ">4 30 0"), 2, "cell 0 has the faceoffset 17, but");
  expect_one_error(with(">17<", ">-1<"), 2, "cell 0 has the faceoffset -1, but");
  expect_one_error(with(">42<", ">42 42<"), 2, "'types' has more than the 1 numbers");
}

TEST_F(Vtk, AWedgeInEitherOrderOrMirroredHoldsItsFluidAndIsPlottedByItsFaces) {
  for (const auto& [points, scale] :
       {std::pair{"0 1 2 3 4 5", "1"}, {"0 2 1 3 5 4", "1"}, {"0 2 1 3 5 4", "-1"}}) {
    scratch_.write("one.vtk",
                   fmt::format("# vtk DataFile Version 3.0\none\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                               "POINTS 6 double\n0 0 0 10 0 0 0 10 0 0 0 2 10 0 2 0 10 2\nCELLS 1 "
                               "7\n6 {}\nCELL_TYPES 1\n13\n",
                               points));
    SmallDeck small;
    small.outputs = R"(<VTK name="plot" format="ascii"/>)";
    small.events_before = R"(<PeriodicEvent name="plots" target="/Outputs/plot"/>)";

    const Launch run(scratch_.write(deck, on_one_vtk(small, "wedges", scale)), 1);

    ASSERT_EQ(run.status, 0) << run.errors;
    EXPECT_NEAR(run.report()["total_mass"], 100 * 0.2 * 1000, 1e-6);
    EXPECT_EQ(selected(run.folder / "plot/000000/grid/Level0/rock/rank_0.vtu",
                       "//DataArray[@Name='types']"),
              "42");
  }
}

#else

TEST_F(Vtk, ABuildWithoutItNamesTheOption) {
  expect_one_error(Launch(changed(deck, "", ""), 2), 2, "-DFLOW3D_ENABLE_VTK=ON");
}

#endif

}  // namespace
}  // namespace flow3d::test
