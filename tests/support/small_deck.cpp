#include "support/small_deck.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "deck/deck.hpp"
#include "support/files.hpp"

namespace flow3d::test {

void SmallDeck::add_well(double x, double y, const std::string& controls) {
  const std::string name = fmt::format("w{}", ++names_);
  wells_ += fmt::format(
      R"(<InternalWell name="{0}" wellRegionName="{0}" wellControlsName="{0}" radius="0.1"
           polylineNodeCoords="{{ {{ {1}, {2}, {3} }}, {{ {1}, {2}, 0 }} }}"
           polylineSegmentConn="{{ {{ 0, 1 }} }}" numElementsPerSegment="{4}">)",
      name, x, y, size[2], cells[2]);
  for (int k = 0; k < cells[2]; ++k) {
    wells_ += fmt::format(R"(<Perforation name="p{}" distanceFromHead="{}"/>)", k,
                          (k + 0.5) * size[2] / cells[2]);
  }
  wells_ += "</InternalWell>";
  controls_ += fmt::format(R"(<WellControls name="{}" referenceElevation="{}" {}/>)", name, size[2],
                           controls);
  well_regions_ +=
      fmt::format(R"(<WellElementRegion name="{}" materialList="{{ water }}"/>)", name);
  well_names_ += ", " + name;
}

void SmallDeck::add_box(const std::string& name, const Vec3& min, const Vec3& max) {
  geometry += fmt::format(R"(<Box name="{}" xMin="{{ {} }}" xMax="{{ {} }}"/>)", name,
                          fmt::join(min.values, ", "), fmt::join(max.values, ", "));
}

void SmallDeck::add_table(const std::string& name, const std::vector<double>& times,
                          const std::vector<double>& values, const std::string& interpolation) {
  functions += fmt::format(R"(<TableFunction name="{}" inputVarNames="{{ time }}" interpolation="{}"
                                coordinates="{{ {} }}" values="{{ {} }}"/>)",
                           name, interpolation, fmt::join(times, ", "), fmt::join(values, ", "));
}

void SmallDeck::add_source(const std::string& set, const std::string& attributes) {
  conditions +=
      fmt::format(R"(<SourceFlux name="q{}" setNames="{{ {} }}" {}/>)", ++names_, set, attributes);
}

void SmallDeck::hold_faces(const std::string& set, const std::string& attributes) {
  conditions +=
      fmt::format(R"(<FieldSpecification name="f{}" setNames="{{ {} }}" fieldName="pressure"
                                 objectPath="faceManager" {}/>)",
                  ++names_, set, attributes);
}

void SmallDeck::set_initial(const std::string& set, const std::string& field, double value) {
  conditions +=
      fmt::format(R"(<FieldSpecification name="{0}.{1}" setNames="{{ {0} }}" fieldName="{1}"
                                 initialCondition="1" scale="{2}"/>)",
                  set, field, value);
}

std::string SmallDeck::text() const {
  const std::string solvers =
      wells_.empty()
          ? fmt::format(
                R"(<SinglePhaseFVM name="solver" discretization="tpfa" targetRegions="{{ rock }}" {}>
                           {}</SinglePhaseFVM>)",
                solver_attributes, solver_parameters)
          : fmt::format(
                R"(<SinglePhaseReservoir name="solver" flowSolverName="flow" wellSolverName="wells"
                             targetRegions="{{ rock{} }}" {}>{}</SinglePhaseReservoir>
                           <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{{ rock }}"/>
                           <SinglePhaseWell name="wells" targetRegions="{{ {} }}">{}</SinglePhaseWell>)",
                well_names_, solver_attributes, solver_parameters, well_names_.substr(2),
                controls_);
  const std::string law =
      permeability_exponent == 0 ? "ConstantPermeability" : "PressurePermeability";
  const std::string constants =
      permeability_exponent == 0
          ? fmt::format(R"(permeabilityComponents="{{ {0}, {0}, {0} }}")", permeability)
          : fmt::format(
                R"(referencePermeabilityComponents="{{ {0}, {0}, {0} }}" referencePressure="2e7"
                           pressureDependenceConstants="{{ {1}, {1}, {1} }}" pressureModelType="Exponential")",
                permeability, permeability_exponent);
  using fmt::arg;
  return fmt::format(
      R"(<Problem>
  <Solvers gravityVector="{{ 0, 0, {gravity} }}">{solvers}</Solvers>
  <NumericalMethods><FiniteVolume><TwoPointFluxApproximation name="tpfa"/></FiniteVolume></NumericalMethods>
  <Mesh>
    <InternalMesh name="grid" elementTypes="{{ C3D8 }}" cellBlockNames="{{ cells }}"
      xCoords="{{ 0, {x} }}" yCoords="{{ 0, {y} }}" zCoords="{{ 0, {z} }}"
      nx="{{ {nx} }}" ny="{{ {ny} }}" nz="{{ {nz} }}">{wells}</InternalMesh>
  </Mesh>
  <Geometry>{geometry}</Geometry>
  <ElementRegions>
    <CellElementRegion name="rock" cellBlocks="{{ cells }}" materialList="{{ water, sand }}"/>{regions}
  </ElementRegions>
  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
      referencePressure="2e7" compressibility="{fluid}" viscosibility="{viscosibility}"/>
    <CompressibleSolid{law} name="sand" solidModelName="grains" porosityModelName="pores"
      permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="{porosity}" referencePressure="2e7"
      compressibility="{rock}"/>
    <{law} name="perm" {constants}/>
  </Constitutive>
  <Functions>{functions}</Functions>
  <FieldSpecifications>
    <FieldSpecification name="start" initialCondition="1" setNames="{{ all }}" fieldName="pressure" scale="2e7"/>
    {conditions}
  </FieldSpecifications>
  <Events maxTime="{end}">{before}<PeriodicEvent name="steps" target="/Solvers/solver" {steps}/>{after}</Events>
  <Outputs>{outputs}</Outputs>
  <Tasks>{tasks}</Tasks>
</Problem>)",
      arg("gravity", gravity), arg("solvers", solvers), arg("x", size[0]), arg("y", size[1]),
      arg("z", size[2]), arg("nx", cells[0]), arg("ny", cells[1]), arg("nz", cells[2]),
      arg("wells", wells_), arg("geometry", geometry), arg("regions", well_regions_),
      arg("fluid", fluid_compressibility), arg("viscosibility", viscosibility), arg("law", law),
      arg("porosity", porosity), arg("rock", rock_compressibility), arg("constants", constants),
      arg("functions", functions), arg("conditions", conditions), arg("end", max_time),
      arg("before", events_before), arg("steps", steps), arg("after", events_after),
      arg("outputs", outputs), arg("tasks", tasks));
}

std::string SmallDeck::radial_text(const std::string& attributes) const {
  return std::regex_replace(
      text(), std::regex("<InternalMesh[^>]*>([^]*)</InternalMesh>"),
      R"(<InternalWellbore name="grid" elementTypes="{ C3D8 }" cellBlockNames="{ cells }" )"
      R"(zCoords="{ 0, 2 }" nz="{ 2 }" )" +
          attributes + ">$1</InternalWellbore>");
}

Case SmallDeck::read() const {
  const Scratch scratch;
  return read_case({scratch.write("deck.xml", text())});
}

}  // namespace flow3d::test
