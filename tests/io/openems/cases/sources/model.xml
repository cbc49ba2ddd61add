<?xml version="1.0" encoding="UTF-8"?>
<openEMS>
  <FDTD NumberOfTimesteps="330" endCriteria="1e-30" OverSampling="2">
    <Excitation Type="0" f0="1.099557429e+10" fc="9e9"/>
    <BoundaryCond xmin="MUR" xmax="MUR" ymin="PMC" ymax="PEC" zmin="PEC" zmax="PMC" MUR_PhaseVelocity_xmax="2e8"/>
  </FDTD>
  <ContinuousStructure CoordSystem="0">
    <Properties>
      <Excitation Name="wall" Type="0" Excite="0,1,0.4">
        <Weight Y="sin(pi*z/11)" Z="cos(a)*rho/9+if(y&lt;4,r,t)"/>
        <Primitives>
          <Box Priority="0"><P1 X="0" Y="2" Z="2"/><P2 X="0" Y="9" Z="9"/></Box>
        </Primitives>
      </Excitation>
      <Excitation Name="hard" Type="1" Excite="1,0,0.3">
        <Primitives>
          <Box Priority="0"><P1 X="3" Y="3" Z="3"/><P2 X="5" Y="5" Z="5"/></Box>
          <Box Priority="0"><P1 X="4" Y="4" Z="4"/><P2 X="6" Y="6" Z="6"/></Box>
        </Primitives>
      </Excitation>
      <Excitation Name="loop" Type="2" Excite="0.01,0.01,0.003" Delay="2.1e-11">
        <Primitives>
          <Sphere Priority="0" Radius="1.7"><Center X="9" Y="8" Z="4"/></Sphere>
        </Primitives>
      </Excitation>
      <Excitation Name="hard_loop" Type="3" Excite="0,0.01,0">
        <Primitives>
          <Box Priority="0"><P1 X="11" Y="2" Z="7"/><P2 X="12" Y="3" Z="9"/></Box>
        </Primitives>
      </Excitation>
      <Excitation Name="floor" Type="0" Excite="1,0,0">
        <Primitives>
          <Box Priority="0"><P1 X="8" Y="2" Z="0"/><P2 X="10" Y="4" Z="0"/></Box>
        </Primitives>
      </Excitation>
      <Material Name="substrate">
        <Property Epsilon="3"/>
        <Primitives>
          <Box Priority="0"><P1 X="-1" Y="-1" Z="0"/><P2 X="30" Y="30" Z="2"/></Box>
        </Primitives>
      </Material>
      <ProbeBox Name="e1" Type="2">
        <Primitives>
          <Box Priority="0"><P1 X="9.3" Y="7.2" Z="6.1"/><P2 X="9.3" Y="7.2" Z="6.1"/></Box>
        </Primitives>
      </ProbeBox>
      <ProbeBox Name="h1" Type="3">
        <Primitives>
          <Box Priority="0"><P1 X="10.2" Y="4.3" Z="7.7"/><P2 X="10.2" Y="4.3" Z="7.7"/></Box>
        </Primitives>
      </ProbeBox>
      <ProbeBox Name="i" Type="1">
        <Primitives>
          <Box Priority="0"><P1 X="6.2" Y="3.1" Z="4.2"/><P2 X="9.9" Y="8.3" Z="4.2"/></Box>
        </Primitives>
      </ProbeBox>
      <ProbeBox Name="window" Type="0" StartTime="1e-10" StopTime="4e-10" Weight="-2">
        <FD_Samples>6e9,1.2e10</FD_Samples>
        <Primitives>
          <Box Priority="0"><P1 X="7" Y="7" Z="2"/><P2 X="7" Y="7" Z="8"/></Box>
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
