<?xml version="1.0" ?>

<!-- Injection beside a leaky fault, under a cap rock that is not simulated. The fractured side opens
     as its pressure rises; the other is open to the east. Gauges record the pressure, and plots
     begin once it has risen by 5 bar anywhere. -->
<Problem>
  <Solvers>
    <SinglePhaseFVM name="flow" discretization="tpfa" targetRegions="{ fractured, loose }">
      <NonlinearSolverParameters newtonTol="1e-10" newtonMaxIter="12"/>
    </SinglePhaseFVM>
  </Solvers>

  <NumericalMethods>
    <FiniteVolume>
      <TwoPointFluxApproximation name="tpfa"/>
    </FiniteVolume>
  </NumericalMethods>

  <Mesh>
    <InternalMesh name="grid" elementTypes="{ C3D8 }" cellBlockNames="{ west, east, cap1, cap2 }"
                  xCoords="{ 0, 100, 300 }" yCoords="{ 0, 60 }" zCoords="{ 0, 10, 14 }"
                  nx="{ 10, 8 }" ny="{ 6 }" nz="{ 2, 1 }" xBias="{ 0, -0.5 }"/>
  </Mesh>

  <Geometry>
    <Cylinder name="well" firstFaceCenter="{ 30, 30, -1 }" secondFaceCenter="{ 30, 30, 11 }"
              outerRadius="15"/>
    <ThickPlane name="fault" origin="{ 100, 0, 0 }" normal="{ 1, 0, 0 }" thickness="1"/>
  </Geometry>

  <ElementRegions>
    <CellElementRegion name="fractured" cellBlocks="{ west }" materialList="{ brine, carbonate }"/>
    <CellElementRegion name="loose" cellBlocks="{ east }" materialList="{ water, sand }"/>
    <CellElementRegion name="cap" cellBlocks="{ cap* }" materialList="{ }"/>
  </ElementRegions>

  <Constitutive>
    <CompressibleSinglePhaseFluid name="water" defaultDensity="1000" defaultViscosity="0.001"
                                  compressibility="4.5e-10"/>
    <CompressibleSinglePhaseFluid name="brine" defaultDensity="1050" defaultViscosity="0.0012"
                                  referenceDensity="1050" referenceViscosity="0.0012"
                                  compressibility="4e-10"/>
    <CompressibleSolidPressurePermeability name="carbonate" solidModelName="grains"
                                           porosityModelName="pores" permeabilityModelName="joints"/>
    <CompressibleSolidCarmanKozenyPermeability name="sand" solidModelName="grains"
                                               porosityModelName="pores" permeabilityModelName="pack"/>
    <NullModel name="grains"/>
    <PressurePorosity name="pores" defaultReferencePorosity="0.2" referencePressure="1e7"
                      compressibility="1e-9"/>
    <PressurePermeability name="joints" pressureModelType="Exponential" referencePressure="1e7"
                          referencePermeabilityComponents="{ 5e-14, 5e-14, 1e-14 }"
                          pressureDependenceConstants="{ 3e-7, 3e-7, 1e-7 }"/>
    <CarmanKozenyPermeability name="pack" particleDiameter="5e-5" sphericity="0.8"/>
  </Constitutive>

  <Functions>
    <TableFunction name="ramp" inputVarNames="{ time }" coordinates="{ 0, 36000 }" values="{ 0, 1 }"/>
    <SymbolicFunction name="cycle" inputVarNames="{ time }" variableNames="{ t }"
                      expression="sin(2 * PI * t / 86400)"/>
    <CompositeFunction name="rate" inputVarNames="{ time }" functionNames="{ ramp, cycle }"
                       variableNames="{ r, c }" expression="r * (1 + 0.3 * c)"/>
    <!-- A face's pressure is not corrected for its depth. -->
    <SymbolicFunction name="atRest" inputVarNames="{ faceCenter }" variableNames="{ x, y, z }"
                      expression="1e7 - 9854 * z"/>
    <SymbolicFunction name="rise" inputVarNames="{ pressure }" variableNames="{ p }"
                      expression="p - 1e7"/>
  </Functions>

  <FieldSpecifications>
    <HydrostaticEquilibrium name="start" objectPath="ElementRegions"
                            datumElevation="0" datumPressure="1e7"/>
    <FieldSpecification name="gouge" initialCondition="1" setNames="{ fault }" objectPath="faceManager"
                        fieldName="permeabilityTransMultiplier" scale="0.05"/>
    <FieldSpecification name="outcrop" setNames="{ xpos }" objectPath="faceManager"
                        fieldName="pressure" functionName="atRest" scale="1"/>
    <SourceFlux name="injection" setNames="{ well }" objectPath="ElementRegions"
                scale="-0.2" functionName="rate"/>
  </FieldSpecifications>

  <Events maxTime="86400">
    <PeriodicEvent name="plots" cycleFrequency="4" target="/Outputs/pressure"
                   function="rise" object="ElementRegions" stat="2" threshold="5e5"/>
    <PeriodicEvent name="gauges" timeFrequency="7200" target="/Tasks/gauges">
      <PeriodicEvent name="outcrop" target="/Tasks/outcrop"/>
      <PeriodicEvent name="history" target="/Outputs/history"/>
    </PeriodicEvent>
    <SoloEvent name="noon" targetTime="43200" target="/Outputs/restart"/>
    <PeriodicEvent name="steps" forceDt="3600" target="/Solvers/flow"/>
    <PeriodicEvent name="injected" target="/Tasks/injected"/>
    <HaltEvent name="queueLimit" maxRuntime="3600" target="/Outputs/restart"/>
  </Events>

  <Tasks>
    <PackCollection name="gauges" objectPath="ElementRegions/fractured/west" fieldName="pressure"
                    setNames="{ well }"/>
    <PackCollection name="outcrop" objectPath="faceManager" fieldName="facePressure"
                    setNames="{ xpos }"/>
    <SourceFluxStatistics name="injected" flowSolverName="flow"/>
  </Tasks>

  <Outputs>
    <VTK name="pressure"/>
    <TimeHistory name="history" filename="gauges" sources="{ /Tasks/gauges, /Tasks/outcrop }"/>
    <Restart name="restart"/>
  </Outputs>
</Problem>
