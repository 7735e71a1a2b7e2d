<?xml version="1.0" ?>

<!-- Two months of a channel sand with an aquifer on its north side. A vertical injector is shut for
     ten days, and a horizontal producer falls back from its rate to its BHP limit in the end.

     Parameters and units are expanded as GEOS's preprocessor does. Try `-p cells 120`. -->
<Problem>
  <Parameters>
    <Parameter name="cells" value="40"/>
    <Parameter name="mD" value="9.869233e-16"/>
  </Parameters>

  <Solvers>
    <SinglePhaseReservoir name="field" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ reservoir, injector, producer }">
      <NonlinearSolverParameters newtonTol="1e-9" newtonMaxIter="12"/>
      <LinearSolverParameters solverType="cg" preconditionerType="amg" krylovTol="1e-8"/>
    </SinglePhaseReservoir>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }"/>
    <!-- One target is the control, and the other a limit. Rates are positive for both types. -->
    <SinglePhaseWell name="wells" targetRegions="{ injector, producer }" writeCSV="1">
      <WellControls name="injection" type="injector" control="totalVolRate" referenceElevation="0"
                    targetTotalRate="250 [m**3/day]" targetBHP="300 [bar]" statusTableName="open"/>
      <WellControls name="production" type="producer" control="totalVolRate" referenceElevation="0"
                    targetTotalRate="400 [m**3/day]" targetBHP="160 [bar]"
                    useSurfaceConditions="1" surfacePressure="1 [atm]"/>
    </SinglePhaseWell>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <InternalMesh name="grid" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 1200 }" yCoords="{ 0, 600 }" zCoords="{ -30, 0 }"
                  nx="{ $cells$ }" ny="{ `$cells$ / 2` }" nz="{ 5 }">
      <InternalWell name="I1" wellRegionName="injector" wellControlsName="injection" radius="0.1"
                    polylineNodeCoords="{ { 131, 371, 0 }, { 131, 371, -30 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="5">
        <Perforation name="upper" distanceFromHead="15"/>
        <Perforation name="middle" distanceFromHead="21"/>
        <Perforation name="lower" distanceFromHead="27"/>
      </InternalWell>
      <InternalWell name="P1" wellRegionName="producer" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 841, 187, 0 }, { 853, 187, -9 }, { 1033, 187, -9 } }"
                    polylineSegmentConn="{ { 0, 1 }, { 1, 2 } }" numElementsPerSegment="4">
        <Perforation name="heel" distanceFromHead="40" skinFactor="2"/>
        <Perforation name="middle" distanceFromHead="110" skinFactor="2"/>
        <Perforation name="toe" distanceFromHead="180" skinFactor="2"/>
      </InternalWell>
    </InternalMesh>
  </Mesh>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ cells }" materialList="{ water, sandstone }"/>
    <WellElementRegion name="injector" materialList="{ water }"/>
    <WellElementRegion name="producer" materialList="{ water }"/>
  </ElementRegions>

  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  compressibility="4.5e-10"/>
    <CompressibleSolidConstantPermeability name="sandstone" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="200 [bar]"
                      compressibility="5e-10"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 0, 0, 0 }"/>
  </Constitutive>

  <Functions>
    <!-- In mD. -->
    <SymbolicFunction name="channel" inputVarNames="{ elementCenter }" variableNames="{ x, y, z }"
                      expression="5 + 300 * exp(-pow((y - 300 - 120 * sin(x / 190)) / 50, 2))"/>
    <TableFunction name="open" inputVarNames="{ time }" interpolation="lower"
                   coordinates="{ 0, 20 [day], 30 [day], 1 [yr] }" values="{ 1, 0, 1, 1 }"/>
  </Functions>

  <FieldSpecifications>
    <FieldSpecification name="k" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="perm_permeability" functionName="channel" scale="$mD$"/>
    <HydrostaticEquilibrium name="start" objectPath="ElementRegions"
                            datumElevation="0" datumPressure="200 [bar]"/>
    <Aquifer name="north" setNames="{ ypos }" aquiferInitialPressure="200 [bar]" aquiferElevation="0"
             aquiferPorosity="0.2" aquiferPermeability="`20 * $mD$`" aquiferThickness="30"
             aquiferInnerRadius="700" aquiferAngle="100" aquiferTotalCompressibility="1e-9"
             aquiferWaterDensity="1009" aquiferWaterViscosity="1 [cP]"/>
  </FieldSpecifications>

  <Events maxTime="60 [day]">
    <PeriodicEvent name="plots" timeFrequency="10 [day]" target="/Outputs/pressure"/>
    <PeriodicEvent name="restarts" timeFrequency="20 [day]" target="/Outputs/restart"/>
    <PeriodicEvent name="steps" forceDt="1 [day]" target="/Solvers/field"/>
    <PeriodicEvent name="statistics" target="/Tasks/statistics"/>
  </Events>

  <Tasks>
    <SinglePhaseStatistics name="statistics" flowSolverName="flow"/>
  </Tasks>

  <Outputs>
    <VTK name="pressure"/>
    <Restart name="restart"/>
  </Outputs>
</Problem>
