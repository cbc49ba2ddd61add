<?xml version="1.0" encoding="UTF-8"?>
<openEMS>
  <FDTD NumberOfTimesteps="330" endCriteria="1e-30" OverSampling="2">
    <Excitation Type="0" f0="1.099557429e+10" fc="9e9"/>
    <BoundaryCond xmin="PML_8" xmax="PML_8" ymin="PMC" ymax="PMC" zmin="PEC" zmax="PEC"/>
  </FDTD>
  <ContinuousStructure CoordSystem="0">
    <Properties>
      <Excitation Name="s" Type="0" Excite="0,0,1">
        <Primitives>
          <Box Priority="0"><P1 X="3" Y="-9" Z="-9"/><P2 X="3" Y="30" Z="30"/></Box>
        </Primitives>
      </Excitation>
      <Material Name="soil">
        <Property Epsilon="2" Kappa="0.2" Sigma="2000"/>
        <Primitives>
          <Box Priority="0"><P1 X="-20" Y="-20" Z="-20"/><P2 X="40" Y="40" Z="40"/></Box>
        </Primitives>
      </Material>
      <ProbeBox Name="u" Type="0">
        <FD_Samples>8e9,1.2e10</FD_Samples>
        <Primitives>
          <Box Priority="0"><P1 X="7" Y="1" Z="0"/><P2 X="7" Y="1" Z="2"/></Box>
        </Primitives>
      </ProbeBox>
    </Properties>
    <RectilinearGrid DeltaUnit="0.001" CoordSystem="0">
      <XLines>-8,-7,-6,-5,-4,-3,-2,-1,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22</XLines>
      <YLines>0,1,2,3</YLines>
      <ZLines>0,1,2</ZLines>
    </RectilinearGrid>
  </ContinuousStructure>
</openEMS>
