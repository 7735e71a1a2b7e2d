<?xml version="1.0" ?>

<!-- Water in a sandstone at 200 bar, with a solver and a plot. Other decks include this. -->
<Problem>
  <Solvers>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }" initialDt="60">
      <NonlinearSolverParameters newtonTol="1e-8" newtonMaxIter="8"/>
      <LinearSolverParameters solverType="gmres" preconditionerType="amg"/>
    </SinglePhaseFVM>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ * }" materialList="{ water, sandstone }"/>
  </ElementRegions>

  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  compressibility="4.5e-10"/>
    <CompressibleSolidConstantPermeability name="sandstone" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.25" referencePressure="2e7"
                      compressibility="5e-10"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 1e-13, 1e-13, 1e-14 }"/>
  </Constitutive>

  <FieldSpecifications>
    <FieldSpecification name="start" initialCondition="1" setNames="{ all }"
                        objectPath="ElementRegions" fieldName="pressure" scale="2e7"/>
  </FieldSpecifications>

  <Outputs>
    <VTK name="pressure"/>
  </Outputs>
</Problem>
