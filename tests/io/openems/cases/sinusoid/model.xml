<?xml version="1.0" encoding="UTF-8"?>
<openEMS>
  <FDTD NumberOfTimesteps="330" endCriteria="1e-30" OverSampling="2" TimeStepFactor="0.9">
    <Excitation Type="1" f0="9.3e9"/>
    <BoundaryCond xmin="2" xmax="2" ymin="2" ymax="2" zmin="1" zmax="1"/>
  </FDTD>
  <ContinuousStructure CoordSystem="0">
    <Properties>
      <Excitation Name="s" Type="0" Excite="1,0.5,0.3">
        <Primitives>
          <Box Priority="0"><P1 X="3" Y="3" Z="3"/><P2 X="5" Y="5" Z="5"/></Box>
        </Primitives>
      </Excitation>
      <ProbeBox Name="u" Type="0">
        <Primitives>
          <Box Priority="0"><P1 X="7" Y="7" Z="2"/><P2 X="7" Y="7" Z="8"/></Box>
        </Primitives>
      </ProbeBox>
      <ProbeBox Name="open_loop" Type="1" NormDir="2">
        <Primitives>
          <Box Priority="0"><P1 X="-3" Y="2" Z="5.2"/><P2 X="6" Y="20" Z="5.2"/></Box>
        </Primitives>
      </ProbeBox>
    </Properties>
    <RectilinearGrid DeltaUnit="0.001" CoordSystem="0">
      <XLines>0,1,2,3,4,5,6,7,8,9,10,11,12,13,14</XLines>
      <YLines>0,1,2,3,4,5,6,7,8,9,10,11,12</YLines>
      <ZLines>0,1,2,3,4,5,6,7,8,9,10,11</ZLines>
    </RectilinearGrid>
  </ContinuousStructure>
</openEMS>
