<?xml version="1.0" ?>

<!-- A geothermal doublet in the rock of SPE10 model 2 (Christie and Blunt, 2001): 60 x 220 x 85
     cells, four years. 100 m^3 an hour return at 30 degrees Celsius, 450 m from where they left at 90.

     It needs tables: `scripts/spe10-tables SOURCE FOLDER` writes them, and copies this deck there. -->
<Problem>
  <Solvers>
    <SinglePhaseReservoir name="field" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ reservoir, I, P }">
      <NonlinearSolverParameters newtonMaxIter="20"/>
      <LinearSolverParameters solverType="bicgstab" preconditionerType="amg" krylovTol="1e-3"/>
    </SinglePhaseReservoir>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }" isThermal="1"
                    temperature="90"/>
    <SinglePhaseWell name="wells" targetRegions="{ I, P }">
      <WellControls name="injection" type="injector" control="totalVolRate" referenceElevation="51.816"
                    targetTotalRate="100 [m**3/hour]" targetBHP="10000 [psi]" injectionTemperature="30"/>
      <WellControls name="production" type="producer" control="BHP" referenceElevation="51.816"
                    targetBHP="5500 [psi]" targetTotalRate="1"/>
    </SinglePhaseWell>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <InternalMesh name="spe10" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 365.76 }" yCoords="{ 0, 670.56 }" zCoords="{ 0, 51.816 }"
                  nx="{ 60 }" ny="{ 220 }" nz="{ 85 }">
      <InternalWell name="I" wellRegionName="I" wellControlsName="injection" radius="0.1"
                    polylineNodeCoords="{ { 179.832, 111.252, 51.816 }, { 179.832, 111.252, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="85">
        <Perforation name="open" distanceFromHead="0" length="51.816"/>
      </InternalWell>
      <InternalWell name="P" wellRegionName="P" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 179.832, 559.308, 51.816 }, { 179.832, 559.308, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="85">
        <Perforation name="open" distanceFromHead="0" length="51.816"/>
      </InternalWell>
    </InternalMesh>
  </Mesh>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ cells }" materialList="{ water, rock, conduction }"/>
    <WellElementRegion name="I" materialList="{ water }"/>
    <WellElementRegion name="P" materialList="{ water }"/>
  </ElementRegions>

  <Constitutive>
    <ThermalCompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="3e-4"
                                         referencePressure="4.136856e7" compressibility="4.35113e-10"
                                         referenceTemperature="20" thermalExpansionCoeff="4.5e-4"
                                         specificHeatCapacity="4180" viscosityTableName="viscosity"/>
    <CompressibleSolidConstantPermeability name="rock" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"
                                           solidInternalEnergyModelName="rockHeat"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="4.136856e7"
                      compressibility="1.450377e-10"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 0, 0, 0 }"/>
    <SolidInternalEnergy name="rockHeat" referenceVolumetricHeatCapacity="2.2e6"
                         referenceTemperature="20" referenceInternalEnergy="0"/>
    <SinglePhaseThermalConductivity name="conduction"
                                    defaultThermalConductivityComponents="{ 2.5, 2.5, 2.5 }"/>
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
    <TableFunction name="viscosity" inputVarNames="{ temperature }"
                   coordinates="{ 20, 30, 40, 50, 60, 70, 80, 100 }"
                   values="{ 1.00e-3, 7.97e-4, 6.53e-4, 5.47e-4, 4.66e-4, 4.04e-4, 3.54e-4, 2.82e-4 }"/>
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
    <HydrostaticEquilibrium name="start" objectPath="ElementRegions"
                            datumElevation="51.816" datumPressure="6000 [psi]"/>
  </FieldSpecifications>

  <Events maxTime="1500 [day]">
    <PeriodicEvent name="steps" forceDt="30 [day]" target="/Solvers/field"/>
  </Events>
</Problem>
