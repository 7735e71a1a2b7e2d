<?xml version="1.0" ?>

<!-- The deck of format2.root, a restart file from halfway. Neither may change. -->
<Problem>
  <Solvers>
    <SinglePhaseReservoir name="field" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ rock, bore }">
      <NonlinearSolverParameters newtonTol="1e-10" newtonMaxIter="12"/>
    </SinglePhaseReservoir>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ rock }"/>
    <SinglePhaseWell name="wells" targetRegions="{ bore }">
      <WellControls name="controls" type="producer" control="totalVolRate" referenceElevation="10"
                    targetTotalRate="1e-3" targetBHP="9e6"/>
    </SinglePhaseWell>
  </Solvers>
  <NumericalMethods>
    <FiniteVolume><TwoPointFluxApproximation name="tpfa"/></FiniteVolume>
  </NumericalMethods>
  <Mesh>
    <InternalMesh name="grid" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 300 }" yCoords="{ 0, 100 }" zCoords="{ 0, 10 }"
                  nx="{ 3 }" ny="{ 1 }" nz="{ 2 }">
      <InternalWell name="well" wellRegionName="bore" wellControlsName="controls" radius="0.1"
                    polylineNodeCoords="{ { 50, 50, 10 }, { 50, 50, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="2">
        <Perforation name="lower" distanceFromHead="7.5"/>
      </InternalWell>
    </InternalMesh>
  </Mesh>
  <ElementRegions>
    <CellElementRegion name="rock" cellBlocks="{ cells }" materialList="{ water, sand }"/>
    <WellElementRegion name="bore" materialList="{ water }"/>
  </ElementRegions>
  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  compressibility="5e-10"/>
    <CompressibleSolidConstantPermeability name="sand" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="0"
                      compressibility="0"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 1e-13, 1e-13, 1e-13 }"/>
  </Constitutive>
  <Geometry>
    <Box name="west" xMin="{ -1, -1, -1 }" xMax="{ 201, 101, 11 }"/>
  </Geometry>
  <Functions>
    <TableFunction name="k" inputVarNames="{ elementVolume }" coordinates="{ 0, 1e5 }"
                   values="{ 1, 2 }"/>
    <TableFunction name="ramp" inputVarNames="{ time }" coordinates="{ 0, 4e4 }" values="{ 0, 1 }"/>
  </Functions>
  <FieldSpecifications>
    <HydrostaticEquilibrium name="start" objectPath="ElementRegions"
                            datumElevation="10" datumPressure="1e7"/>
    <FieldSpecification name="sand" initialCondition="1" setNames="{ west }" scale="1e-13"
                        fieldName="perm_permeability" functionName="k"/>
    <SourceFlux name="rain" setNames="{ all }" objectPath="ElementRegions" scale="-0.1"
                functionName="ramp"/>
    <Aquifer name="east" setNames="{ xpos }" aquiferInitialPressure="1e7" aquiferElevation="10"
             aquiferPorosity="0.2" aquiferPermeability="1e-13" aquiferThickness="10"
             aquiferInnerRadius="100" aquiferAngle="90" aquiferTotalCompressibility="1e-9"
             aquiferWaterDensity="1005" aquiferWaterViscosity="0.001"/>
  </FieldSpecifications>
  <Events maxTime="4e4">
    <SoloEvent name="restart" targetTime="2e4" target="/Outputs/restart"/>
    <PeriodicEvent name="steps" target="/Solvers/field"/>
  </Events>
  <Outputs>
    <Restart name="restart"/>
  </Outputs>
</Problem>
