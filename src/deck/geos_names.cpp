// The names in GEOS's input format as of October 2024, and those of 2026 that flow3d reads or can
// pass over. flow3d adds `backend`, <CornerPointMesh>, a perforation's `length`,
// `viscosityTableName`, and the temperatures of a source and an aquifer.

#include "deck/vocabulary.hpp"

namespace flow3d::deck {

constexpr std::string_view flow_solver_attributes =
    "allowNegativePressure discretization initialDt isThermal maxAbsolutePressureChange name "
    "targetRegions temperature writeLinearSystem";
constexpr std::string_view inert_flow_solver_attributes =
    "allowNonConvergedLinearSolverSolution cflFactor logLevel maxSequentialPressureChange "
    "maxSequentialTemperatureChange usePhysicsScaling writeStatistics";

const std::vector<GeosElement> geos_elements = {
    {"Problem",
     "Benchmarks Constitutive ElementRegions Events FieldSpecifications Functions Geometry "
     "Included Mesh NumericalMethods Outputs Parameters ParticleRegions Solvers Tasks",
     "", ""},
    {"Parameters", "Parameter", "", ""},
    {"Parameter", "", "", "name value"},
    {"Solvers",
     "AcousticElasticSEM AcousticFirstOrderSEM AcousticSEM AcousticVTISEM "
     "CompositionalMultiphaseFVM CompositionalMultiphaseHybridFVM CompositionalMultiphaseReservoir "
     "CompositionalMultiphaseReservoirPoromechanics CompositionalMultiphaseWell "
     "ElasticFirstOrderSEM ElasticSEM EmbeddedSurfaceGenerator FlowProppantTransport Hydrofracture "
     "LaplaceFEM MultiphasePoromechanics MultiphasePoromechanicsReservoir PhaseFieldDamageFEM "
     "PhaseFieldFracture ProppantTransport ReactiveCompositionalMultiphaseOBL SeismicityRate "
     "SinglePhaseFVM SinglePhaseHybridFVM SinglePhasePoromechanics "
     "SinglePhasePoromechanicsConformingFractures "
     "SinglePhasePoromechanicsConformingFracturesReservoir "
     "SinglePhasePoromechanicsEmbeddedFractures SinglePhasePoromechanicsReservoir "
     "SinglePhaseProppantFVM SinglePhaseReservoir SinglePhaseReservoirPoromechanics "
     "SinglePhaseReservoirPoromechanicsConformingFractures SinglePhaseWell "
     "SolidMechanicsAugmentedLagrangianContact SolidMechanicsEmbeddedFractures "
     "SolidMechanicsLagrangeContact SolidMechanicsLagrangianSSLE SolidMechanics_LagrangianFEM "
     "SolidMechanics_MPM SurfaceGenerator WellManager",
     "gravityVector", ""},
    {"SinglePhaseFVM", "LinearSolverParameters NonlinearSolverParameters", flow_solver_attributes,
     inert_flow_solver_attributes},
    {"SinglePhaseHybridFVM", "LinearSolverParameters NonlinearSolverParameters",
     flow_solver_attributes, inert_flow_solver_attributes},
    {"SinglePhaseReservoir", "LinearSolverParameters NonlinearSolverParameters",
     "flowSolverName initialDt name targetRegions wellSolverName writeLinearSystem",
     "allowNonConvergedLinearSolverSolution cflFactor logLevel usePhysicsScaling writeStatistics"},
    {"SinglePhaseWell", "LinearSolverParameters NonlinearSolverParameters WellControls",
     "allowNegativePressure initialDt isThermal name targetRegions writeCSV writeLinearSystem",
     "allowNonConvergedLinearSolverSolution cflFactor logLevel timeStepFromTables "
     "usePhysicsScaling writeStatistics"},
    {"WellManager",
     "CompositionalMultiphaseWell LinearSolverParameters NonlinearSolverParameters SinglePhaseWell",
     "allowNegativePressure initialDt isThermal name targetRegions writeCSV writeLinearSystem",
     "allowLocalCompDensityChopping allowNonConvergedLinearSolverSolution cflFactor logLevel "
     "timeStepFromTables useMass usePhysicsScaling useTotalMassEquation writeStatistics"},
    {"WellManager/SinglePhaseWell",
     "InjectionVolumeRateConstraint MaximumBHPConstraint MinimumBHPConstraint "
     "ProductionVolumeRateConstraint WellNewtonSolver",
     "allowNegativePressure control enableCrossflow initialPressureCoefficient name "
     "statusTableName surfacePressure surfaceTemperature type useSurfaceConditions writeCSV",
     "enableIsoThermalEstimator estimateWellSolution logLevel timeStepFromTables writeSegDebug"},
    {"MinimumBHPConstraint", "",
     "constraintActive constraintScheduleTableName name referenceElevation targetBHP", ""},
    {"MaximumBHPConstraint", "",
     "constraintActive constraintScheduleTableName name referenceElevation targetBHP", ""},
    {"ProductionVolumeRateConstraint", "",
     "constraintActive constraintScheduleTableName name volumeRate", ""},
    {"InjectionVolumeRateConstraint", "",
     "constraintActive constraintScheduleTableName injectionTemperature name volumeRate",
     "injectionStream"},
    {"WellControls", "",
     "control enableCrossflow initialPressureCoefficient injectionTemperature name "
     "referenceElevation statusTableName surfacePressure surfaceTemperature targetBHP "
     "targetBHPTableName targetMassRate targetMassRateTableName "
     "targetPhaseName targetPhaseRate targetPhaseRateTableName targetTotalRate "
     "targetTotalRateTableName type useSurfaceConditions",
     "injectionStream logLevel"},
    {"NonlinearSolverParameters", "",
     "allowNonConverged lineSearchAction lineSearchCutFactor lineSearchInterpolationType "
     "lineSearchMaxCuts lineSearchResidualFactor lineSearchStartingIteration "
     "maxAllowedResidualNorm maxSubSteps maxTimeStepCuts minNormalizer minTimeStepIncreaseInterval "
     "newtonMaxIter newtonMinIter newtonTol normType timeStepCutFactor timeStepDecreaseFactor "
     "timeStepDecreaseIterLimit timeStepIncreaseFactor timeStepIncreaseIterLimit",
     "configurationTolerance couplingType logLevel maxNumConfigurationAttempts "
     "nonlinearAccelerationType oscillationCheckDepth oscillationFraction oscillationScaling "
     "oscillationScalingFactor oscillationTolerance sequentialConvergenceCriterion subcycling"},
    {"LinearSolverParameters", "Block Multiscale",
     "adaptiveExponent adaptiveGamma amgAggressiveCoarseningLevels amgAggressiveCoarseningPaths "
     "amgAggressiveInterpType amgCoarseSolver amgCoarseningType amgInterpolationMaxNonZeros "
     "amgInterpolationType amgNumFunctions amgNumSweeps amgRelaxWeight amgSmootherType "
     "amgThreshold backend iluFill iluThreshold krylovAdaptiveTol krylovMaxIter krylovMaxRestart "
     "krylovStrongestTol krylovTol krylovWeakestTol preconditionerType solverType",
     "amgMaxCoarseSize amgNullSpaceType amgNumCycles amgSeparateComponents chebyshevEigNumIter "
     "chebyshevOrder directCheckResidual directColPerm directEquil "
     "directIterRef directParallel directReplTinyPivot directRowPerm logLevel relaxationWeight "
     "reuseFactorization stopIfError"},
    {"Mesh", "CornerPointMesh InternalMesh InternalWellbore ParticleMesh VTKMesh", "", "logLevel"},
    {"InternalMesh", "InternalWell VTKWell",
     "cellBlockNames elementTypes name nx ny nz xBias xCoords yBias yCoords zBias zCoords",
     "positionTolerance trianglePattern"},
    {"InternalWellbore", "InternalWell VTKWell",
     "autoSpaceRadialElems cartesianMappingInnerRadius cellBlockNames elementTypes "
     "hardRadialCoords name nr nt nz radius rBias theta trajectory useCartesianOuterBoundary xBias "
     "yBias zBias zCoords",
     "positionTolerance trianglePattern"},
    {"CornerPointMesh", "InternalWell VTKWell", "file ignoredKeywords name units", "logLevel"},
    {"VTKMesh", "InternalWell VTKWell",
     "faceBlocks fieldNamesInGEOS fieldsToImport file mainBlockName name nodesetNames "
     "partitionRefinement regionAttribute scale surfacicFieldsInGEOS surfacicFieldsToImport "
     "translate useGlobalIds",
     "logLevel partitionMethod structuredIndexAttribute"},
    {"VTKWell", "Perforation",
     "file minElementLength minSegmentLength name numElementsPerSegment radius wellControlsName "
     "wellRegionName",
     "logLevel"},
    {"InternalWell", "Perforation",
     "minElementLength minSegmentLength name numElementsPerSegment polylineNodeCoords "
     "polylineSegmentConn radius wellControlsName wellRegionName",
     "logLevel"},
    {"Perforation", "", "distanceFromHead length name skinFactor transmissibility", ""},
    {"Geometry", "Box CustomPolarObject Cylinder Disc Rectangle ThickPlane", "", ""},
    {"Box", "", "epsilon name strike xMax xMin", ""},
    {"Cylinder", "", "epsilon firstFaceCenter innerRadius name outerRadius secondFaceCenter", ""},
    {"ThickPlane", "", "epsilon name normal origin thickness", ""},
    {"Rectangle", "", "name",
     "dimensions epsilon lengthVector normal origin tolerance widthVector"},
    {"Events", "HaltEvent PeriodicEvent SoloEvent", "maxCycle maxTime minTime",
     "logLevel timeOutputFormat"},
    {"PeriodicEvent", "HaltEvent PeriodicEvent SoloEvent",
     "beginTime cycleFrequency endTime finalDtStretch forceDt function maxEventDt name object set "
     "stat target targetExactStartStop targetExactTimestep threshold timeFrequency",
     "logLevel"},
    {"SoloEvent", "HaltEvent PeriodicEvent SoloEvent",
     "beginTime endTime finalDtStretch forceDt maxEventDt name target targetCycle "
     "targetExactStartStop targetExactTimestep targetTime",
     "logLevel"},
    {"HaltEvent", "HaltEvent PeriodicEvent SoloEvent",
     "beginTime endTime finalDtStretch forceDt maxEventDt maxRuntime name target "
     "targetExactStartStop",
     "logLevel"},
    {"NumericalMethods", "FiniteElements FiniteVolume", "", ""},
    {"FiniteVolume", "HybridMimeticDiscretization TwoPointFluxApproximation", "", ""},
    {"TwoPointFluxApproximation", "", "areaRelTol name",
     "meanPermCoefficient upwindingScheme usePEDFM"},
    {"HybridMimeticDiscretization", "", "innerProductType name", ""},
    {"ElementRegions", "CellElementRegion SurfaceElementRegion WellElementRegion", "", ""},
    {"CellElementRegion", "", "cellBlocks coarseningRatio materialList meshBody name", ""},
    {"WellElementRegion", "", "materialList meshBody name", ""},
    {"Constitutive",
     "BiotPorosity BlackOilFluid BrooksCoreyBakerRelativePermeability BrooksCoreyCapillaryPressure "
     "BrooksCoreyRelativePermeability BrooksCoreyStone2RelativePermeability CO2BrineEzrokhiFluid "
     "CO2BrineEzrokhiThermalFluid CO2BrinePhillipsFluid CO2BrinePhillipsThermalFluid "
     "CarmanKozenyPermeability CeramicDamage CompositionalMultiphaseFluid "
     "CompositionalTwoPhaseFluid CompositionalTwoPhaseFluidLohrenzBrayClark "
     "CompressibleSinglePhaseFluid CompressibleSolidCarmanKozenyPermeability "
     "CompressibleSolidConstantPermeability CompressibleSolidExponentialDecayPermeability "
     "CompressibleSolidParallelPlatesPermeability CompressibleSolidPressurePermeability "
     "CompressibleSolidSlipDependentPermeability CompressibleSolidWillisRichardsPermeability "
     "ConstantDiffusion ConstantPermeability Coulomb DamageElasticIsotropic "
     "DamageSpectralElasticIsotropic DamageVolDevElasticIsotropic DeadOilFluid DelftEgg "
     "DruckerPrager ElasticIsotropic ElasticIsotropicPressureDependent ElasticOrthotropic "
     "ElasticTransverseIsotropic ExponentialDecayPermeability ExtendedDruckerPrager "
     "FrictionlessContact HydraulicApertureTable JFunctionCapillaryPressure "
     "LinearIsotropicDispersion ModifiedCamClay MultiPhaseConstantThermalConductivity "
     "MultiPhaseVolumeWeightedThermalConductivity NullModel ParallelPlatesPermeability "
     "ParticleFluid PerfectlyPlastic PorousDamageElasticIsotropic "
     "PorousDamageSpectralElasticIsotropic PorousDamageVolDevElasticIsotropic PorousDelftEgg "
     "PorousDruckerPrager PorousElasticIsotropic PorousElasticOrthotropic "
     "PorousElasticTransverseIsotropic PorousExtendedDruckerPrager PorousModifiedCamClay "
     "PorousViscoDruckerPrager PorousViscoExtendedDruckerPrager PorousViscoModifiedCamClay "
     "PressurePermeability PressurePorosity ProppantPermeability ProppantPorosity "
     "ProppantSlurryFluid ProppantSolidProppantPermeability ReactiveBrine ReactiveBrineThermal "
     "SinglePhaseThermalConductivity SlipDependentPermeability SolidInternalEnergy "
     "TableCapillaryPressure TableRelativePermeability TableRelativePermeabilityHysteresis "
     "ThermalCompressibleSinglePhaseFluid VanGenuchtenBakerRelativePermeability "
     "VanGenuchtenCapillaryPressure VanGenuchtenStone2RelativePermeability ViscoDruckerPrager "
     "ViscoExtendedDruckerPrager ViscoModifiedCamClay WillisRichardsPermeability",
     "", ""},
    {"CompressibleSinglePhaseFluid", "",
     "compressibility defaultDensity defaultViscosity densityModelType name referenceDensity "
     "referencePressure referenceViscosity viscosibility viscosityModelType",
     ""},
    {"CompressibleSolidConstantPermeability", "",
     "name permeabilityModelName porosityModelName solidModelName", "solidInternalEnergyModelName"},
    {"CompressibleSolidCarmanKozenyPermeability", "",
     "name permeabilityModelName porosityModelName solidModelName", "solidInternalEnergyModelName"},
    {"CompressibleSolidPressurePermeability", "",
     "name permeabilityModelName porosityModelName solidModelName", "solidInternalEnergyModelName"},
    {"ThermalCompressibleSinglePhaseFluid", "",
     "compressibility defaultDensity defaultViscosity densityModelType internalEnergyModelType "
     "name referenceDensity referenceInternalEnergy referencePressure referenceTemperature "
     "referenceViscosity specificHeatCapacity thermalExpansionCoeff viscosibility "
     "viscosityModelType viscosityTableName",
     ""},
    {"SolidInternalEnergy", "",
     "dVolumetricHeatCapacity_dTemperature name referenceInternalEnergy referenceTemperature "
     "referenceVolumetricHeatCapacity",
     ""},
    {"SinglePhaseThermalConductivity", "",
     "defaultThermalConductivityComponents name referenceTemperature "
     "thermalConductivityGradientComponents",
     ""},
    {"CompressibleSolidParallelPlatesPermeability", "", "name",
     "permeabilityModelName porosityModelName solidInternalEnergyModelName solidModelName"},
    {"ParallelPlatesPermeability", "", "name", "transversalPermeability"},
    {"NullModel", "", "name", ""},
    {"PressurePorosity", "", "compressibility defaultReferencePorosity name referencePressure", ""},
    {"ConstantPermeability", "", "name permeabilityComponents", ""},
    {"CarmanKozenyPermeability", "", "anisotropy name particleDiameter sphericity", ""},
    {"PressurePermeability", "",
     "maxPermeability name pressureDependenceConstants pressureModelType "
     "referencePermeabilityComponents referencePressure",
     ""},
    {"FieldSpecifications",
     "Aquifer Dirichlet FieldSpecification HydrostaticEquilibrium PML SourceFlux Traction", "", ""},
    {"FieldSpecification", "",
     "beginTime component endTime errorSetMode fieldName functionName initialCondition name "
     "objectPath scale "
     "setNames",
     "bcApplicationTableName direction logLevel"},
    {"Dirichlet", "",
     "beginTime component endTime errorSetMode fieldName functionName initialCondition name "
     "objectPath scale "
     "setNames",
     "bcApplicationTableName direction logLevel"},
    {"SourceFlux", "",
     "beginTime endTime errorSetMode functionName initialCondition injectionTemperature name "
     "objectPath scale setNames",
     "bcApplicationTableName component direction logLevel"},
    {"Aquifer", "",
     "aquiferAngle aquiferElevation aquiferInitialPressure aquiferInnerRadius aquiferPermeability "
     "aquiferPorosity aquiferTemperature aquiferThickness aquiferTotalCompressibility "
     "aquiferWaterDensity aquiferWaterViscosity beginTime endTime errorSetMode name "
     "pressureInfluenceFunctionName setNames",
     "allowAllPhasesIntoAquifer aquiferWaterPhaseComponentFraction aquiferWaterPhaseComponentNames "
     "bcApplicationTableName direction functionName initialCondition logLevel scale"},
    {"HydrostaticEquilibrium", "",
     "datumElevation datumPressure elevationIncrementInHydrostaticPressureTable "
     "equilibrationTolerance maxNumberOfEquilibrationIterations name objectPath",
     "bcApplicationTableName beginTime componentFractionVsElevationTableNames componentNames "
     "direction endTime errorSetMode functionName initialPhaseName logLevel scale "
     "temperatureVsElevationTableName"},
    {"Functions", "CompositeFunction MultivariableTableFunction SymbolicFunction TableFunction", "",
     ""},
    {"TableFunction", "",
     "coordinateFiles coordinates inputVarNames interpolation name values voxelFile",
     "logLevel writeCSV"},
    {"SymbolicFunction", "", "expression inputVarNames name variableNames", ""},
    {"CompositeFunction", "", "expression functionNames inputVarNames name variableNames", ""},
    {"Outputs", "Blueprint ChomboIO MemoryStats Python Restart Silo TimeHistory VTK", "", ""},
    {"VTK", "",
     "fieldNames format name onlyPlotSpecifiedFieldNames outputRegionType plotFileRoot plotLevel "
     "writeGhostCells",
     "childDirectory levelNames logLevel numberOfTargetProcesses parallelThreads writeFEMFaces "
     "writeFaceElementsAs3D"},
    {"Silo", "", "fieldNames name onlyPlotSpecifiedFieldNames plotFileRoot plotLevel",
     "childDirectory logLevel parallelThreads writeCellElementMesh writeEdgeMesh writeFEMFaces "
     "writeFaceElementMesh"},
    {"Restart", "", "name", "childDirectory logLevel parallelThreads"},
    {"MemoryStats", "", "name", "childDirectory logLevel writeCSV"},
    {"TimeHistory", "", "filename format name sources", "childDirectory logLevel parallelThreads"},
    {"Tasks",
     "CellToCellDataCollection CompositionalMultiphaseReservoirPoromechanicsInitialization "
     "CompositionalMultiphaseStatistics HydrofractureInitialization "
     "MultiphasePoromechanicsInitialization PVTDriver PackCollection ReactiveFluidDriver "
     "RelpermDriver SinglePhasePoromechanicsConformingFracturesInitialization "
     "SinglePhasePoromechanicsEmbeddedFracturesInitialization "
     "SinglePhasePoromechanicsInitialization "
     "SinglePhaseReservoirPoromechanicsConformingFracturesInitialization "
     "SinglePhaseReservoirPoromechanicsInitialization SinglePhaseStatistics "
     "SolidMechanicsStateReset SolidMechanicsStatistics SourceFluxStatistics TriaxialDriver",
     "", ""},
    {"PackCollection", "", "disableCoordCollection fieldName name objectPath setNames",
     "onlyOnSetChange"},
    {"SinglePhaseStatistics", "", "flowSolverName logLevel name writeCSV", ""},
    {"SourceFluxStatistics", "", "flowSolverName fluxNames logLevel name writeCSV", ""},
};

const GeosElement* find_geos_element(std::string_view parent, std::string_view tag) {
  const std::string path = std::string(parent) + "/" + std::string(tag);
  const GeosElement* found = nullptr;
  for (const GeosElement& element : geos_elements) {
    if (element.tag == path) return &element;
    if (element.tag == tag) found = &element;
  }
  return found;
}

bool is_passed_over(std::string_view tag) {
  return tag == "Benchmarks" || tag == "Block" || tag == "Multiscale" ||
         tag == "WellNewtonSolver" || tag == "FiniteElements";
}

}  // namespace flow3d::deck
