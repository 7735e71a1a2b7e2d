<?xml version="1.0" ?>

<!-- A drawdown and build-up test in a closed reservoir: a rate that follows a table of time,
     on a mesh graded towards the well, with steps that grow by themselves. -->
<Problem>
  <Included>
    <File name="parts/sandstone.xml"/>
  </Included>

  <Mesh>
    <InternalMesh name="quadrant" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 500 }" yCoords="{ 0, 500 }" zCoords="{ 0, 10 }"
                  nx="{ 25 }" ny="{ 25 }" nz="{ 1 }" xBias="{ -0.9 }" yBias="{ -0.9 }"/>
  </Mesh>

  <Geometry>
    <Box name="well" xMin="{ -1, -1, -1 }" xMax="{ 3, 3, 11 }"/>
  </Geometry>

  <!-- "lower" holds each value up to and including the next time: 12 hours on, then off. -->
  <Functions>
    <TableFunction name="open" inputVarNames="{ time }" interpolation="lower"
                   coordinates="{ 0, 43200, 1e9 }" values="{ 1, 0, 0 }"/>
  </Functions>

  <FieldSpecifications>
    <SourceFlux name="production" setNames="{ well }" objectPath="ElementRegions"
                scale="0.4" functionName="open"/>
  </FieldSpecifications>

  <!-- A table does not shorten steps; the plots make one end at the shut-in. -->
  <Events maxTime="86400">
    <PeriodicEvent name="plots" timeFrequency="21600" target="/Outputs/pressure"/>
    <PeriodicEvent name="steps" maxEventDt="3600" target="/Solvers/flow"/>
  </Events>
</Problem>
