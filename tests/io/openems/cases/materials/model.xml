<?xml version="1.0" encoding="UTF-8"?>
<openEMS>
  <FDTD NumberOfTimesteps="330" endCriteria="1e-30" OverSampling="2">
    <Excitation Type="0" f0="1.099557429e+10" fc="9e9"/>
    <BoundaryCond xmin="PMC" xmax="PEC" ymin="PEC" ymax="PMC" zmin="PEC" zmax="PEC"/>
  </FDTD>
  <ContinuousStructure CoordSystem="0">
    <BackgroundMaterial Epsilon="1.2" Kappa="0.01"/>
    <Properties>
      <Excitation Name="s" Type="0" Excite="1,0.5,0.3">
        <Primitives>
          <Box Priority="0"><P1 X="3" Y="3" Z="3"/><P2 X="5" Y="5" Z="5"/></Box>
        </Primitives>
      </Excitation>
      <Material Name="ferrite">
        <Property Epsilon="3" Mue="2" Kappa="0.3" Sigma="30000"/>
        <Primitives>
          <Box Priority="1"><P1 X="5.2" Y="2.3" Z="1.6"/><P2 X="11.4" Y="9.1" Z="8.2"/></Box>
        </Primitives>
      </Material>
      <Material Name="crystal" Isotropy="0">
        <Property Epsilon="2,4,7" Mue="1,2,3" Kappa="0.1,0,0.3" Sigma="0,1e4,3e3"/>
        <Primitives>
          <Cylinder Priority="2" Radius="2.1"><P1 X="6" Y="2" Z="3"/><P2 X="10" Y="9" Z="7"/></Cylinder>
        </Primitives>
      </Material>
      <Material Name="thin">
        <Property Epsilon="0.6"/>
        <Primitives>
          <Sphere Priority="3" Radius="2.2"><Center X="3" Y="9" Z="8"/></Sphere>
        </Primitives>
      </Material>
      <Material Name="prism">
        <Property Epsilon="4"/>
        <Primitives>
          <LinPoly Priority="0" NormDir="0" Elevation="6.3" Length="-2.4">
            <Vertex X1="2.2" X2="1.3"/>
            <Vertex X1="9.1" X2="2.2"/>
            <Vertex X1="5.2" X2="5.1"/>
            <Vertex X1="10.3" X2="9.4"/>
            <Vertex X1="1.4" X2="8.6"/></LinPoly>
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
      <ProbeBox Name="u" Type="0">
        <Primitives>
          <Box Priority="0"><P1 X="7" Y="7" Z="2"/><P2 X="7" Y="7" Z="8"/></Box>
        </Primitives>
      </ProbeBox>
      <ProbeBox Name="i" Type="1">
        <Primitives>
          <Box Priority="0"><P1 X="6.2" Y="3.1" Z="4.2"/><P2 X="9.9" Y="8.3" Z="4.2"/></Box>
        </Primitives>
      </ProbeBox>
    </Properties>
    <RectilinearGrid DeltaUnit="0.001" CoordSystem="0">
      <XLines>0,0.787,2.038,3.234,4.1,5.122,6.114,7.238,8.451,9.212,9.93,11.173,12.154,13.349,14.05</XLines>
      <YLines>0,1.321,2.637,3.374,4.129,5.372,6.55,7.685,8.585,9.679,10.773,11.851,12.654</YLines>
      <ZLines>0,0.855,1.909,2.849,3.942,5.049,5.792,6.501,7.745,8.614,9.466,10.813</ZLines>
    </RectilinearGrid>
  </ContinuousStructure>
</openEMS>
