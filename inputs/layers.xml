<?xml version="1.0" ?>

<!-- Flow across four layers whose permeability and porosity come from tables. -->
<Problem>
  <Included>
    <File name="parts/sandstone.xml"/>
  </Included>

  <Mesh>
    <InternalMesh name="section" elementTypes="{ C3D8 }" cellBlockNames="{ cells }"
                  xCoords="{ 0, 200 }" yCoords="{ 0, 10 }" zCoords="{ 0, 16 }"
                  nx="{ 40 }" ny="{ 1 }" nz="{ 16 }"/>
  </Mesh>

  <Geometry>
    <Box name="inlet" xMin="{ -1, -1, -0.1 }" xMax="{ 6, 11, 4.1 }"/>
    <Box name="outlet" xMin="{ 194, -1, 11.9 }" xMax="{ 201, 11, 16.1 }"/>
  </Geometry>

  <!-- One file for each axis. With a single knot in x and in y, the values vary with z alone. -->
  <Functions>
    <TableFunction name="k" inputVarNames="{ elementCenter }" interpolation="nearest"
                   coordinateFiles="{ parts/anywhere.txt, parts/anywhere.txt, parts/layer_z.txt }"
                   voxelFile="parts/layer_permeability.txt"/>
    <TableFunction name="phi" inputVarNames="{ elementCenter }" interpolation="nearest"
                   coordinateFiles="{ parts/anywhere.txt, parts/anywhere.txt, parts/layer_z.txt }"
                   voxelFile="parts/layer_porosity.txt"/>
  </Functions>

  <!-- The scale turns millidarcy into m^2. The second entry overwrites kz with a tenth. -->
  <FieldSpecifications>
    <FieldSpecification name="k" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="perm_permeability" functionName="k" scale="9.869233e-16"/>
    <FieldSpecification name="kz" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="perm_permeability" component="2" functionName="k" scale="9.869233e-17"/>
    <FieldSpecification name="phi" initialCondition="1" setNames="{ all }" objectPath="ElementRegions"
                        fieldName="pores_referencePorosity" functionName="phi" scale="1"/>
    <FieldSpecification name="high" setNames="{ inlet }" objectPath="ElementRegions"
                        fieldName="pressure" scale="2.2e7"/>
    <FieldSpecification name="low" setNames="{ outlet }" objectPath="ElementRegions"
                        fieldName="pressure" scale="1.8e7"/>
  </FieldSpecifications>

  <Events maxTime="172800">
    <PeriodicEvent name="plots" timeFrequency="43200" target="/Outputs/pressure"/>
    <PeriodicEvent name="steps" target="/Solvers/flow"/>
  </Events>
</Problem>
