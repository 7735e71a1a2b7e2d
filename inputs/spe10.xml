<?xml version="1.0" ?>

<!-- SPE10 model 2 (Christie and Blunt, 2001) filled with water: 60 x 220 x 85 cells, five days.
     Columns of pinned cells stand in for the five wells.

     It needs tables: `scripts/spe10-tables SOURCE FOLDER` writes them, and copies this deck there. -->
<Problem>
  <Solvers>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }">
      <NonlinearSolverParameters newtonTol="1e-8" newtonMaxIter="8"/>
      <LinearSolverParameters solverType="cg" preconditionerType="amg" krylovTol="1e-6"/>
    </SinglePhaseFVM>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <InternalMesh name="spe10" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 365.76 }" yCoords="{ 0, 670.56 }" zCoords="{ 0, 51.816 }"
                  nx="{ 60 }" ny="{ 220 }" nz="{ 85 }"/>
  </Mesh>

  <Geometry>
    <Box name="centre" xMin="{ 176, 332, -1 }" xMax="{ 183, 336, 53 }"/>
    <Box name="southWest" xMin="{ -1, -1, -1 }" xMax="{ 7, 4, 53 }"/>
    <Box name="southEast" xMin="{ 359, -1, -1 }" xMax="{ 367, 4, 53 }"/>
    <Box name="northWest" xMin="{ -1, 667, -1 }" xMax="{ 7, 672, 53 }"/>
    <Box name="northEast" xMin="{ 359, 667, -1 }" xMax="{ 367, 672, 53 }"/>
  </Geometry>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ cells }" materialList="{ water, rock }"/>
  </ElementRegions>

  <!-- Water: 0.3 cP and 3e-6 / psi. Rock: 1e-6 / psi. Both at 6000 psi. -->
  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="3e-4"
                                  referencePressure="4.136856e7" referenceDensity="1000"
                                  referenceViscosity="3e-4" compressibility="4.35113e-10"/>
    <CompressibleSolidConstantPermeability name="rock" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="4.136856e7"
                      compressibility="1.450377e-10"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 0, 0, 0 }"/>
  </Constitutive>

  <Functions>
    <TableFunction name="kx" inputVarNames="{ elementCenter }" interpolation="nearest"
                   coordinateFiles="{ x.txt, y.txt, z.txt }" voxelFile="kx.txt"/>
    <TableFunction name="ky" inputVarNames="{ elementCenter }" interpolation="nearest"
                   coordinateFiles="{ x.txt, y.txt, z.txt }" voxelFile="ky.txt"/>
    <TableFunction name="kz" inputVarNames="{ elementCenter }" interpolation="nearest"
                   coordinateFiles="{ x.txt, y.txt, z.txt }" voxelFile="kz.txt"/>
    <TableFunction name="porosity" inputVarNames="{ elementCenter }" interpolation="nearest"
                   coordinateFiles="{ x.txt, y.txt, z.txt }" voxelFile="porosity.txt"/>
    <TableFunction name="pressure" inputVarNames="{ elementCenter }"
                   coordinateFiles="{ anywhere.txt, anywhere.txt, z.txt }" voxelFile="pressure.txt"/>
    <!-- In psi; it changes every five steps. -->
    <TableFunction name="injectorPressure" inputVarNames="{ time }" interpolation="upper"
                   coordinates="{ 43200, 86400, 129600, 172800, 216000, 259200, 302400, 345600, 388800, 432000 }"
                   values="{ 10000, 8000, 10000, 8000, 10000, 8000, 10000, 8000, 10000, 8000 }"/>
  </Functions>

  <FieldSpecifications>
    <FieldSpecification name="kx" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="perm_permeability" component="0" functionName="kx" scale="1"/>
    <FieldSpecification name="ky" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="perm_permeability" component="1" functionName="ky" scale="1"/>
    <FieldSpecification name="kz" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="perm_permeability" component="2" functionName="kz" scale="1"/>
    <FieldSpecification name="porosity" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="pores_referencePorosity" functionName="porosity" scale="1"/>
    <FieldSpecification name="start" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="pressure" functionName="pressure" scale="1"/>
    <FieldSpecification name="injector" setNames="{ centre }" objectPath="ElementRegions"
                        fieldName="pressure" functionName="injectorPressure" scale="6894.76"/>
    <!-- 4000 psi -->
    <FieldSpecification name="producers" setNames="{ southWest, southEast, northWest, northEast }"
                        objectPath="ElementRegions" fieldName="pressure" scale="2.757904e7"/>
  </FieldSpecifications>

  <Events maxTime="432000">
    <PeriodicEvent name="steps" forceDt="8640" target="/Solvers/flow"/>
  </Events>
</Problem>
