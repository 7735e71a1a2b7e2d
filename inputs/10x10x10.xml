<?xml version="1.0" ?>

<!-- A day of water injection into a 100 m x 100 m x 20 m block, from one corner to the opposite one.
     Units are SI, and z points up. -->
<Problem>
  <Solvers>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }">
      <NonlinearSolverParameters newtonTol="1e-8" newtonMaxIter="8"/>
      <!-- `backend` is flow3d's only addition to GEOS's format. -->
      <LinearSolverParameters backend="hypre" solverType="cg" preconditionerType="amg" krylovTol="1e-8"/>
    </SinglePhaseFVM>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <InternalMesh name="block" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 100 }" yCoords="{ 0, 100 }" zCoords="{ 0, 20 }"
                  nx="{ 10 }" ny="{ 10 }" nz="{ 10 }"/>
  </Mesh>

  <!-- A box takes the cells that have all their nodes in it, so it is drawn a little too large. -->
  <Geometry>
    <Box name="injector" xMin="{ -1, -1, -1 }" xMax="{ 11, 11, 21 }"/>
    <Box name="producer" xMin="{ 89, 89, 17 }" xMax="{ 101, 101, 21 }"/>
  </Geometry>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ cells }" materialList="{ water, sandstone }"/>
  </ElementRegions>

  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  referencePressure="1e5" referenceDensity="1000"
                                  referenceViscosity="0.001" compressibility="4.5e-10"/>
    <CompressibleSolidConstantPermeability name="sandstone" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="2e7"
                      compressibility="6e-10"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 5e-14, 5e-14, 5e-15 }"/>
  </Constitutive>

  <FieldSpecifications>
    <FieldSpecification name="start" initialCondition="1" setNames="{ all }"
                        objectPath="ElementRegions" fieldName="pressure" scale="2e7"/>
    <!-- In kg/s for the whole set. A negative rate injects. -->
    <SourceFlux name="injection" setNames="{ injector }" objectPath="ElementRegions" scale="-0.5"/>
    <FieldSpecification name="production" setNames="{ producer }"
                        objectPath="ElementRegions" fieldName="pressure" scale="1.8e7"/>
  </FieldSpecifications>

  <Events maxTime="86400">
    <PeriodicEvent name="plots" timeFrequency="21600" target="/Outputs/pressure"/>
    <PeriodicEvent name="steps" forceDt="3600" target="/Solvers/flow"/>
  </Events>

  <Outputs>
    <VTK name="pressure"/>
  </Outputs>
</Problem>
