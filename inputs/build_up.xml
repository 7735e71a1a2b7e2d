<?xml version="1.0" ?>

<!-- A well test: a day's drawdown, and then two days' build-up. The flow is radial, so the mesh is a
     sector of 10 degrees, which takes 1/36 of the well's 360 m^3 a day.

     In radial flow, the derivative that scripts/plot draws levels off at

         rate x viscosity / (4 pi k h) = 0.3316 MPa. -->
<Problem>
  <Solvers gravityVector="{ 0, 0, 0 }">
    <SinglePhaseReservoir name="test" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ reservoir, bore }"/>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }"/>
    <SinglePhaseWell name="wells" targetRegions="{ bore }">
      <WellControls name="schedule" type="producer" control="totalVolRate" referenceElevation="5"
                    targetTotalRate="10 [m**3/day]" targetBHP="10 [bar]" statusTableName="open"/>
    </SinglePhaseWell>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <!-- The perforation lies in the first ring. Its index is angle x k h / ln(0.109 m / 0.1 m), from
       that ring's centre to the wall. -->
  <Mesh>
    <InternalWellbore name="rings" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                      radius="{ 0.1, 3000 }" theta="{ -5, 5 }" zCoords="{ 0, 10 }"
                      nr="{ 1 }" nt="{ 1 }" nz="{ 1 }" autoSpaceRadialElems="{ 1 }"
                      trajectory="{ { 0, 0, 0 }, { 0, 0, 10 } }">
      <InternalWell name="P" wellRegionName="bore" wellControlsName="schedule" radius="0.017"
                    polylineNodeCoords="{ { 0.105, 0, 10 }, { 0.105, 0, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="1">
        <Perforation name="open" distanceFromHead="5" transmissibility="2e-12"/>
      </InternalWell>
    </InternalWellbore>
  </Mesh>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ cells }" materialList="{ water, sand }"/>
    <WellElementRegion name="bore" materialList="{ water }"/>
  </ElementRegions>

  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  referencePressure="2e7" compressibility="4.5e-10"/>
    <CompressibleSolidConstantPermeability name="sand" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="2e7"
                      compressibility="5e-10"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 1e-13, 1e-13, 1e-13 }"/>
  </Constitutive>

  <Functions>
    <TableFunction name="open" inputVarNames="{ time }" interpolation="lower"
                   coordinates="{ 0, 86400 }" values="{ 1, 0 }"/>
  </Functions>

  <FieldSpecifications>
    <FieldSpecification name="start" initialCondition="1" setNames="{ all }" fieldName="pressure"
                        scale="2e7"/>
  </FieldSpecifications>

  <!-- No step is given, so the steps follow the error, and start small again at the shut-in. -->
  <Events maxTime="3 [day]">
    <PeriodicEvent name="steps" target="/Solvers/test"/>
  </Events>
</Problem>
