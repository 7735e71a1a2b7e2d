<?xml version="1.0" ?>

<!-- A corner-point grid of a dome with two faults, in map coordinates. The western fault is a
     baffle. Each well is perforated over an interval, and the producer is slanted. -->
<Problem>
  <Solvers>
    <SinglePhaseReservoir name="field" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ reservoir, injector, producer }"/>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }"/>
    <SinglePhaseWell name="wells" targetRegions="{ injector, producer }">
      <WellControls name="injection" type="injector" control="totalVolRate" referenceElevation="-2000"
                    targetTotalRate="900 [m**3/day]" targetBHP="300 [bar]"/>
      <WellControls name="production" type="producer" control="BHP" referenceElevation="-2000"
                    targetTotalRate="1500 [m**3/day]" targetBHP="180 [bar]"/>
    </SinglePhaseWell>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <CornerPointMesh name="dome" file="parts/faulted.grdecl">
      <InternalWell name="I" wellRegionName="injector" wellControlsName="injection" radius="0.1"
                    polylineNodeCoords="{ { 455130, 6780600, -1980 }, { 455130, 6780600, -2120 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="4">
        <Perforation name="open" distanceFromHead="0" length="140"/>
      </InternalWell>
      <InternalWell name="P" wellRegionName="producer" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 456250, 6781500, -1980 }, { 456370, 6781500, -2140 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="4">
        <Perforation name="open" distanceFromHead="0" length="200"/>
      </InternalWell>
    </CornerPointMesh>
  </Mesh>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ * }" materialList="{ water, sand }"/>
    <WellElementRegion name="injector" materialList="{ water }"/>
    <WellElementRegion name="producer" materialList="{ water }"/>
  </ElementRegions>

  <!-- The grid's PORO and PERMX to PERMZ replace the defaults. -->
  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  referencePressure="2e7" compressibility="4.5e-10"/>
    <CompressibleSolidConstantPermeability name="sand" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="2e7"
                      compressibility="5e-10"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 0, 0, 0 }"/>
  </Constitutive>

  <FieldSpecifications>
    <HydrostaticEquilibrium name="start" datumElevation="-2000" datumPressure="2e7"/>
  </FieldSpecifications>

  <Events maxTime="100 [day]">
    <PeriodicEvent name="plots" timeFrequency="50 [day]" target="/Outputs/pressure"/>
    <PeriodicEvent name="steps" forceDt="5 [day]" target="/Solvers/field"/>
  </Events>

  <Outputs>
    <VTK name="pressure"/>
  </Outputs>
</Problem>
