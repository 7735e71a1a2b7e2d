<?xml version="1.0" ?>

<!-- SPE10 model 2 (Christie and Blunt, 2001) filled with water: 60 x 220 x 85 cells, five days.
     The injector alternates between 5000 and 2500 bbl/day, within 10,000 psi. A producer in each
     corner holds 4000 psi. All are open in every layer.

     It needs tables: `scripts/spe10-tables SOURCE FOLDER` writes them, and copies this deck there. -->
<Problem>
  <Parameters>
    <Parameter name="full" value="5000 [bbl/day]"/>
    <Parameter name="half" value="2500 [bbl/day]"/>
  </Parameters>

  <Solvers>
    <SinglePhaseReservoir name="field" flowSolverName="flow" wellSolverName="wells"
                          targetRegions="{ reservoir, I, P1, P2, P3, P4 }">
      <NonlinearSolverParameters newtonTol="1e-8" newtonMaxIter="12"/>
      <LinearSolverParameters solverType="cg" preconditionerType="amg" krylovTol="1e-6"/>
    </SinglePhaseReservoir>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ reservoir }"/>
    <SinglePhaseWell name="wells" targetRegions="{ I, P1, P2, P3, P4 }">
      <WellControls name="injection" type="injector" control="totalVolRate" referenceElevation="51.816"
                    targetTotalRateTableName="rate" targetBHP="10000 [psi]"/>
      <WellControls name="production" type="producer" control="BHP" referenceElevation="51.816"
                    targetBHP="4000 [psi]" targetTotalRate="1"/>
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
                    polylineNodeCoords="{ { 179.832, 333.756, 51.816 }, { 179.832, 333.756, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="85">
        <Included><File name="perforations.xml"/></Included>
      </InternalWell>
      <InternalWell name="P1" wellRegionName="P1" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 3.048, 1.524, 51.816 }, { 3.048, 1.524, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="85">
        <Included><File name="perforations.xml"/></Included>
      </InternalWell>
      <InternalWell name="P2" wellRegionName="P2" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 362.712, 1.524, 51.816 }, { 362.712, 1.524, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="85">
        <Included><File name="perforations.xml"/></Included>
      </InternalWell>
      <InternalWell name="P3" wellRegionName="P3" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 362.712, 669.036, 51.816 }, { 362.712, 669.036, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="85">
        <Included><File name="perforations.xml"/></Included>
      </InternalWell>
      <InternalWell name="P4" wellRegionName="P4" wellControlsName="production" radius="0.1"
                    polylineNodeCoords="{ { 3.048, 669.036, 51.816 }, { 3.048, 669.036, 0 } }"
                    polylineSegmentConn="{ { 0, 1 } }" numElementsPerSegment="85">
        <Included><File name="perforations.xml"/></Included>
      </InternalWell>
    </InternalMesh>
  </Mesh>

  <ElementRegions>
    <CellElementRegion name="reservoir" cellBlocks="{ cells }" materialList="{ water, rock }"/>
    <WellElementRegion name="I" materialList="{ water }"/>
    <WellElementRegion name="P1" materialList="{ water }"/>
    <WellElementRegion name="P2" materialList="{ water }"/>
    <WellElementRegion name="P3" materialList="{ water }"/>
    <WellElementRegion name="P4" materialList="{ water }"/>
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
    <!-- It changes every five steps. -->
    <TableFunction name="rate" inputVarNames="{ time }" interpolation="lower"
                   coordinates="{ 0, 43200, 86400, 129600, 172800, 216000, 259200, 302400, 345600, 388800, 1e9 }"
                   values="{ $full$, $half$, $full$, $half$, $full$, $half$, $full$, $half$, $full$, $half$, 0 }"/>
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

  <Events maxTime="432000">
    <PeriodicEvent name="steps" forceDt="8640" target="/Solvers/field"/>
  </Events>
</Problem>
