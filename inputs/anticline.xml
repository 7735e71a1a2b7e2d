<?xml version="1.0" ?>

<!-- A mesh and a well from VTK files, which needs a build with VTK. The file's attributes 1 and 2 are
     sands, 3 is their cap, and 10 marks an outcrop in the west. A well produces from the crest, while
     the outcrop and the corner that the file calls "spill" stay at their pressure. -->
<Problem>
  <Solvers>
    <SinglePhaseReservoir name="field" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ sands, bore }">
      <NonlinearSolverParameters newtonTol="1e-10" newtonMaxIter="12"/>
    </SinglePhaseReservoir>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ sands }"/>
    <SinglePhaseWell name="wells" targetRegions="{ bore }">
      <WellControls name="production" type="producer" control="totalVolRate" referenceElevation="-1950"
                    targetTotalRate="200 [m**3/day]" targetBHP="100 [bar]"/>
    </SinglePhaseWell>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <VTKMesh name="anticline" file="parts/anticline.vtk" translate="{ 0, 0, -2000 }"
             fieldsToImport="{ PERM, PORO }" nodesetNames="{ spill }"
             fieldNamesInGEOS="{ perm_permeability, pores_referencePorosity }">
      <VTKWell name="producer" file="parts/producer.vtk" wellRegionName="bore"
               wellControlsName="production" radius="0.1" numElementsPerSegment="2">
        <Perforation name="upper" distanceFromHead="56"/>
        <Perforation name="lower" distanceFromHead="90"/>
      </VTKWell>
    </VTKMesh>
  </Mesh>

  <ElementRegions>
    <CellElementRegion name="sands" cellBlocks="{ 1, 2 }" materialList="{ water, rock }"/>
    <CellElementRegion name="cap" cellBlocks="{ 3_hexahedra, 3_wedges }" materialList="{ }"/>
    <WellElementRegion name="bore" materialList="{ water }"/>
  </ElementRegions>

  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  referencePressure="2e7" compressibility="4.5e-10"/>
    <CompressibleSolidConstantPermeability name="rock" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="perm"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="2e7"
                      compressibility="1e-9"/>
    <ConstantPermeability name="perm" permeabilityComponents="{ 0, 0, 0 }"/>
  </Constitutive>

  <Functions>
    <SymbolicFunction name="atRest" inputVarNames="{ faceCenter }" variableNames="{ x, y, z }"
                      expression="2e7 - 9810 * (z + 2000)"/>
  </Functions>

  <FieldSpecifications>
    <HydrostaticEquilibrium name="start" objectPath="ElementRegions/sands"
                            datumElevation="-2000" datumPressure="2e7"/>
    <FieldSpecification name="open" setNames="{ 10, spill }" objectPath="faceManager"
                        fieldName="pressure" functionName="atRest" scale="1"/>
  </FieldSpecifications>

  <Events maxTime="20 [day]">
    <PeriodicEvent name="plots" timeFrequency="10 [day]" target="/Outputs/pressure"/>
    <SoloEvent name="halfway" targetTime="10 [day]" target="/Outputs/restart"/>
    <PeriodicEvent name="steps" forceDt="2 [day]" target="/Solvers/field"/>
  </Events>

  <Outputs>
    <VTK name="pressure"/>
    <Restart name="restart"/>
  </Outputs>
</Problem>
