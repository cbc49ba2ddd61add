<?xml version="1.0" encoding="UTF-8"?>
<openEMS>
  <FDTD NumberOfTimesteps="250" endCriteria="1e-30" OverSampling="2">
    <Excitation Type="0" f0="1.099557429e+10" fc="9e9"/>
    <BoundaryCond xmin="MUR" xmax="MUR" ymin="PMC" ymax="MUR" zmin="PEC" zmax="PEC"/>
  </FDTD>
  <ContinuousStructure CoordSystem="0">
    <Properties>
      <Material Name="graded">
        <Property Epsilon="1" Mue="1"/>
        <Weight Epsilon="2+0.3*x+0.1*z" Mue="1+0.1*y"/>
        <Primitives><Box Priority="0"><P1 X="0" Y="0" Z="0"/><P2 X="8" Y="7" Z="2.4"/></Box></Primitives>
      </Material>
      <Excitation Name="s" Type="0" Excite="0,0,1">
        <Primitives><Box Priority="0"><P1 X="3" Y="3" Z="0"/><P2 X="3" Y="3" Z="4"/></Box></Primitives>
      </Excitation>
      <ProbeBox Name="u" Type="0">
        <Primitives><Box Priority="0"><P1 X="6" Y="5" Z="0"/><P2 X="6" Y="5" Z="4"/></Box></Primitives>
      </ProbeBox>
    </Properties>
    <RectilinearGrid DeltaUnit="0.001">
      <XLines>0,1,2,3,4,5,6,7,8</XLines><YLines>0,1,2,3,4,5,6,7</YLines><ZLines>0,1,2,3,4</ZLines>
    </RectilinearGrid>
  </ContinuousStructure>
</openEMS>
