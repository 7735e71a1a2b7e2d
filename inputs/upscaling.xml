<?xml version="1.0" ?>

<!-- The effective permeability of a cross-bedded block with a shale lens. Run it for its steady state,
     as the manual's page on decks shows. With L = 10 m, A = 20 m^2 and 1 bar across the block,

         k = rate x viscosity x L / (density x A x 1 bar) = 5e-12 x the rate in fluxes.csv.

     The beds dip at 30 degrees, so the permeability is a full tensor, and needs mimetic fluxes. -->
<Problem>
  <Solvers gravityVector="{ 0, 0, 0 }">
    <SinglePhaseHybridFVM name="flow" discretization="mimetic" targetRegions="{ block }"/>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <HybridMimeticDiscretization name="mimetic" innerProductType="quasiTPFA"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <InternalMesh name="grid" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 10 }" yCoords="{ 0, 5 }" zCoords="{ 0, 4 }"
                  nx="{ 20 }" ny="{ 10 }" nz="{ 8 }"/>
  </Mesh>

  <Geometry>
    <Box name="lens" xMin="{ 3.9, 0.9, 0.9 }" xMax="{ 6.1, 4.1, 3.1 }"/>
  </Geometry>

  <ElementRegions>
    <CellElementRegion name="block" cellBlocks="{ cells }" materialList="{ water, sand }"/>
  </ElementRegions>

  <!-- 1e-13 m^2 along the beds and a fifth of that across them, as xx, yy, zz, yz, xz and xy. -->
  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  referencePressure="2e7" compressibility="0"/>
    <CompressibleSolidConstantPermeability name="sand" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="2e7"
                      compressibility="5e-10"/>
    <ConstantPermeability name="perm"
                          permeabilityComponents="{ 8e-14, 1e-13, 4e-14, 0, 3.464e-14, 0 }"/>
  </Constitutive>

  <FieldSpecifications>
    <FieldSpecification name="start" initialCondition="1" setNames="{ all }" fieldName="pressure"
                        scale="2e7"/>
    <FieldSpecification name="shale" initialCondition="1" setNames="{ lens }"
                        fieldName="perm_permeability" scale="1e-18"/>
    <FieldSpecification name="inlet" objectPath="faceManager" setNames="{ xneg }"
                        fieldName="pressure" scale="2.01e7"/>
    <FieldSpecification name="outlet" objectPath="faceManager" setNames="{ xpos }"
                        fieldName="pressure" scale="2e7"/>
  </FieldSpecifications>

  <Events maxTime="1 [day]">
    <PeriodicEvent name="plots" timeFrequency="1 [day]" target="/Outputs/pressure"/>
    <PeriodicEvent name="steps" forceDt="6 [hr]" target="/Solvers/flow"/>
  </Events>

  <Outputs>
    <VTK name="pressure"/>
  </Outputs>
</Problem>
