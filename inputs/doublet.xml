<?xml version="1.0" ?>

<!-- A geothermal doublet. 150 m^3 an hour leave a sandstone at 80 degrees Celsius, and go back into
     it at 30, 800 m away. Tight shale above and below reheats the cold water.

     When does that water reach the producer? scripts/plot draws the breakthrough curve. -->
<Problem>
  <Parameters>
    <Parameter name="rate" value="150 [m**3/hour]"/>
  </Parameters>

  <Solvers>
    <SinglePhaseReservoir name="doublet" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ sandstone, shale, cold, hot }">
      <NonlinearSolverParameters newtonMaxIter="12"/>
      <LinearSolverParameters solverType="bicgstab" preconditionerType="amg" krylovTol="1e-3"/>
    </SinglePhaseReservoir>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ sandstone, shale }"
                    isThermal="1"/>
    <SinglePhaseWell name="wells" targetRegions="{ cold, hot }">
      <WellControls name="injection" type="injector" control="totalVolRate" referenceElevation="-2200"
                    targetTotalRate="$rate$" targetBHP="400 [bar]" useSurfaceConditions="1"
                    surfacePressure="1 [bar]" injectionTemperature="30"/>
      <WellControls name="production" type="producer" control="totalVolRate" referenceElevation="-2200"
                    targetTotalRate="$rate$" targetBHP="100 [bar]" useSurfaceConditions="1"
                    surfacePressure="1 [bar]"/>
    </SinglePhaseWell>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <!-- The cells are 40 m wide around the wells. The shale's grow thinner towards the sandstone. -->
  <Mesh>
    <InternalMesh name="field" elementTypes="{ C3D8 }"
                  xCoords="{ -2500, -900, 620, 2500 }" nx="{ 4, 38, 5 }" xBias="{ 0.7, 0, -0.7 }"
                  yCoords="{ -2000, -500, 500, 2000 }" ny="{ 4, 25, 4 }" yBias="{ 0.7, 0, -0.7 }"
                  zCoords="{ -2380, -2260, -2200, -2080 }" nz="{ 4, 3, 4 }" zBias="{ 0.7, 0, -0.7 }"
                  cellBlockNames="{ tight, tight, tight, tight, tight, tight, tight, tight, tight,
                                    open, open, open, open, open, open, open, open, open,
                                    tight, tight, tight, tight, tight, tight, tight, tight, tight }">
      <InternalWell name="injector" wellRegionName="cold" wellControlsName="injection" radius="0.1"
                    polylineNodeCoords="{ { -400, 0, -2200 }, { -400, 0, -2260 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="3">
        <Perforation name="open" distanceFromHead="0" length="60"/>
      </InternalWell>
      <InternalWell name="producer" wellRegionName="hot" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 400, 0, -2200 }, { 400, 0, -2260 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="3">
        <Perforation name="open" distanceFromHead="0" length="60"/>
      </InternalWell>
    </InternalMesh>
  </Mesh>

  <ElementRegions>
    <CellElementRegion name="sandstone" cellBlocks="{ open }" materialList="{ water, sand, conduction }"/>
    <CellElementRegion name="shale" cellBlocks="{ tight }" materialList="{ water, clay, conduction }"/>
    <WellElementRegion name="cold" materialList="{ water }"/>
    <WellElementRegion name="hot" materialList="{ water }"/>
  </ElementRegions>

  <Constitutive>
    <ThermalCompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                         referencePressure="1e5" compressibility="4.5e-10"
                                         referenceTemperature="20" thermalExpansionCoeff="4.5e-4"
                                         specificHeatCapacity="4180" viscosityTableName="viscosity"/>
    <CompressibleSolidConstantPermeability name="sand" solidModelName="grains"
                                           porosityModelName="sandPores" permeabilityModelName="sandPerm"
                                           solidInternalEnergyModelName="rockHeat"/>
    <CompressibleSolidConstantPermeability name="clay" solidModelName="grains"
                                           porosityModelName="clayPores" permeabilityModelName="clayPerm"
                                           solidInternalEnergyModelName="rockHeat"/>
    <NullModel name="grains"/>
    <PressurePorosity name="sandPores" defaultReferencePorosity="0.2" referencePressure="2.2e7"
                      compressibility="5e-10"/>
    <PressurePorosity name="clayPores" defaultReferencePorosity="0.05" referencePressure="2.2e7"
                      compressibility="5e-10"/>
    <ConstantPermeability name="sandPerm" permeabilityComponents="{ 3e-13, 3e-13, 3e-14 }"/>
    <ConstantPermeability name="clayPerm" permeabilityComponents="{ 1e-18, 1e-18, 1e-18 }"/>
    <SolidInternalEnergy name="rockHeat" referenceVolumetricHeatCapacity="2.2e6"
                         referenceTemperature="20" referenceInternalEnergy="0"/>
    <SinglePhaseThermalConductivity name="conduction"
                                    defaultThermalConductivityComponents="{ 2.5, 2.5, 2.5 }"/>
  </Constitutive>

  <Functions>
    <TableFunction name="viscosity" inputVarNames="{ temperature }"
                   coordinates="{ 20, 30, 40, 50, 60, 70, 80, 100 }"
                   values="{ 1.00e-3, 7.97e-4, 6.53e-4, 5.47e-4, 4.66e-4, 4.04e-4, 3.54e-4, 2.82e-4 }"/>
    <TableFunction name="geotherm" coordinates="{ -2380, -2080 }" values="{ 84.5, 75.5 }"/>
  </Functions>

  <!-- The top and the bottom keep the geotherm's temperatures. -->
  <FieldSpecifications>
    <HydrostaticEquilibrium name="start" objectPath="ElementRegions" datumElevation="-2200"
                            datumPressure="220 [bar]" temperatureVsElevationTableName="geotherm"/>
    <FieldSpecification name="top" objectPath="faceManager" setNames="{ zpos }"
                        fieldName="temperature" scale="75.5"/>
    <FieldSpecification name="bottom" objectPath="faceManager" setNames="{ zneg }"
                        fieldName="temperature" scale="84.5"/>
  </FieldSpecifications>

  <Events maxTime="60 [year]">
    <PeriodicEvent name="plots" timeFrequency="10 [year]" target="/Outputs/plots"/>
    <PeriodicEvent name="steps" forceDt="1 [year]" target="/Solvers/doublet"/>
  </Events>

  <Outputs>
    <VTK name="plots"/>
  </Outputs>
</Problem>
