// From GEOS's schemas of 2019 to January 2026, and its wells of July 2026.

#include <map>

#include "core/text.hpp"
#include "deck/vocabulary.hpp"

namespace flow3d::deck {
namespace {

struct Older {
  std::string_view tags;  ///< Empty for any element.
  std::string_view names;
  std::string_view advice;
};

const std::vector<Older> older_names = {
    {"", "verbosity verboseLevel", "write logLevel"},
    {"", "slaveDirectory", "write childDirectory"},
    {"", "SystemSolverParameters",
     "write <NonlinearSolverParameters> and <LinearSolverParameters>"},
    {"", "fluidName fluidNames wellFluidName solidName solidNames permeabilityNames",
     "remove it; each region's materialList now names its models"},
    {"Solvers", "SinglePhaseFlow", "write <SinglePhaseFVM>"},
    {"Solvers", "Reservoir", "write <SinglePhaseReservoir>"},
    {"Solvers",
     "CompositionalMultiphaseFlow DummySolver LagrangianContact LaplaceVEM MultiphasePoroelastic "
     "Poroelastic PoroelasticEmbeddedFractures",
     "flow3d does not support its physics"},
    {"SinglePhaseFVM", "inputFluxEstimate meanPermCoeff", "remove it"},
    {"SinglePhaseWell SinglePhaseReservoir", "discretization", "remove it"},
    {"SinglePhaseWell", "gravityFlag", "remove it; the gravityVector of <Solvers> applies"},
    {"WellControls", "targetRate", "write targetTotalRate, in m^3/s"},
    {"WellControls", "referenceDepth", "write referenceElevation, which points up"},
    {"NonlinearSolverParameters", "dtCutIterLimit", "write timeStepDecreaseIterLimit"},
    {"NonlinearSolverParameters", "dtIncIterLimit", "write timeStepIncreaseIterLimit"},
    {"NonlinearSolverParameters", "timestepCutFactor", "write timeStepCutFactor"},
    {"LinearSolverParameters", "amgAggresiveCoarseningLevels",
     "write amgAggressiveCoarseningLevels"},
    {"LinearSolverParameters", "directCheckResTol", "remove it"},
    {"NumericalMethods", "BasisFunctions QuadratureRules", "remove it"},
    {"TwoPointFluxApproximation",
     "boundaryFieldName coefficientModelNames coefficientName fieldName fractureRegions "
     "targetRegions",
     "remove it; this element now needs only its name"},
    {"Mesh", "InternalWell VTKWell", "move it into the <InternalMesh> or the <VTKMesh>"},
    {"Mesh", "VTKMeshGenerator", "write <VTKMesh>"},
    {"Mesh", "MeshFile PAMELAMesh PAMELAMeshGenerator",
     "write <VTKMesh>, and save its file as .vtk or .vtu, as Gmsh and meshio can"},
    {"InternalMesh", "xbias ybias zbias", "write xBias, yBias and zBias"},
    {"VTKMesh", "fieldNamesInGEOSX", "write fieldNamesInGEOS"},
    {"VTKMesh", "surfacicFieldsInGEOSX", "write surfacicFieldsInGEOS"},
    {"InternalWell VTKWell", "meshName", "remove it; a well now stands inside its mesh"},
    {"InternalWell", "crossSectionArea", "write the well's radius"},
    {"Geometry", "BoundedPlane", "it is now <Rectangle>; flow3d has <Box> and <ThickPlane>"},
    {"Cylinder", "point1 point2 radius",
     "write firstFaceCenter, secondFaceCenter and outerRadius for point1, point2 and radius"},
    {"ElementRegions", "ElementRegion", "write <CellElementRegion>"},
    {"ElementRegions", "EmbeddedSurfaceElementRegion FaceElementRegion",
     "flow3d does not support fractures"},
    {"Constitutive", "PoreVolumeCompressibleSolid",
     "write a <CompressibleSolidConstantPermeability>, with its <NullModel>, <PressurePorosity> "
     "and <ConstantPermeability>"},
    {"Constitutive", "ConstantThermalConductivity SinglePhaseConstantThermalConductivity",
     "write <SinglePhaseThermalConductivity>, with defaultThermalConductivityComponents"},
    {"SolidInternalEnergy", "volumetricHeatCapacity", "write referenceVolumetricHeatCapacity"},
    {"ThermalCompressibleSinglePhaseFluid", "volumetricHeatCapacity", "write specificHeatCapacity"},
    {"CompressibleSinglePhaseFluid", "densityModel densityModelString", "write densityModelType"},
    {"CompressibleSinglePhaseFluid", "viscosityModel viscosityModelString",
     "write viscosityModelType"},
    {"SourceFlux", "fieldName", "remove it"},
    {"PeriodicEvent SoloEvent HaltEvent", "allowSubstep allowSuperstep substepFactor", "remove it"},
    {"VTK", "writeBinaryData", R"(write format="binary" or "ascii")"},
    {"PackCollection", "minSetSize", "remove it"}};

const std::map<std::string_view, std::string_view> newer_children = {
    {"Problem", "ExternalDataSource"},
    {"Solvers",
     "AcousticDG CompositionalMultiphaseReservoirPoromechanicsConformingFractures "
     "ExplicitQuasiDynamicEQ ExplicitSpringSlider ImmiscibleMultiphaseFlow ImplicitQuasiDynamicEQ "
     "ImplicitSpringSlider MultiphasePoromechanicsConformingFractures "
     "OneWayCoupledFractureFlowContactMechanics PhaseFieldPoromechanics "
     "SolidMechanicsLagrangeContactBubbleStab SolidMechanicsLagrangianFEM"},
    {"WellManager/SinglePhaseWell",
     "InjectionMassRateConstraint InjectionPhaseVolumeRateConstraint MaximumWHPConstraint "
     "MinimumWHPConstraint ProductionLiquidRateConstraint ProductionMassRateConstraint "
     "ProductionPhaseVolumeRateConstraint"},
    {"InternalMesh", "Region"},
    {"VTKMesh", "Region"},
    {"Constitutive",
     "BartonBandis CompositionalThreePhaseFluidLohrenzBrayClark "
     "CompositionalTwoPhaseFluidPhillipsBrine CompositionalTwoPhaseKValueFluidLohrenzBrayClark "
     "CompositionalTwoPhaseKValueFluidPhillipsBrine DamagePermeability InvariantImmiscibleFluid "
     "PorousDelftEggCarmanKozenyPermeability PorousDruckerPragerCarmanKozenyPermeability "
     "PorousElasticIsotropicCarmanKozenyPermeability "
     "PorousElasticOrthotropicCarmanKozenyPermeability "
     "PorousElasticTransverseIsotropicCarmanKozenyPermeability "
     "PorousExtendedDruckerPragerCarmanKozenyPermeability "
     "PorousModifiedCamClayCarmanKozenyPermeability "
     "PorousViscoDruckerPragerCarmanKozenyPermeability "
     "PorousViscoExtendedDruckerPragerCarmanKozenyPermeability "
     "PorousViscoModifiedCamClayCarmanKozenyPermeability RateAndStateFrictionAgingLaw "
     "RateAndStateFrictionSlipLaw TwoPhaseImmiscibleFluid"},
    {"Tasks",
     "CompositionalMultiphaseReservoirPoromechanicsConformingFracturesInitialization "
     "MultiphasePoromechanicsConformingFracturesInitialization"}};

const std::vector<NewerAttribute> newer_attributes = {
    {"WellControls WellManager/SinglePhaseWell", "referenceReservoirRegion", "",
     "rates at a region's mean pressure"},
    {"ThermalCompressibleSinglePhaseFluid", "temperatureViscosityCoefficient", "0",
     "this law; give a viscosityTableName"},
    {"VTKMesh", "dataSourceName", "", "other sources of a mesh than its file"},
    {"Perforation", "perfStatusTable", "0", "perforations that open and close"},
    {"Perforation", "perfStatusTableName", "", "perforations that open and close"},
    {"Perforation", "targetRegion", "",
     "confining a perforation to a region; remove it to open the cell that holds its point"},
    {"TableFunction SymbolicFunction CompositeFunction", "inputVarScale", "1",
     "scaled inputs; scale the table's axes or the formula's variables instead"}};

}  // namespace

std::string_view advice_for_older(std::string_view tag, std::string_view name) {
  for (const auto& [tags, names, advice] : older_names) {
    if ((tags.empty() || contains(split(tags), tag)) && contains(split(names), name)) return advice;
  }
  return "";
}

bool is_newer_child(std::string_view tag, std::string_view child) {
  const auto found = newer_children.find(tag);
  return found != newer_children.end() && contains(split(found->second), child);
}

const NewerAttribute* find_newer_attribute(std::string_view tag, std::string_view name) {
  for (const NewerAttribute& attribute : newer_attributes) {
    if (attribute.name == name && contains(split(attribute.tags), tag)) return &attribute;
  }
  return nullptr;
}

}  // namespace flow3d::deck
