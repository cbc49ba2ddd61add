<!-- An oblique wave, whose Delay openEMS ignores, on a magnetic ball. -->
<openEMS>
  <FDTD NumberOfTimesteps="250" endCriteria="1e-30" OverSampling="2">
    <Excitation Type="0" f0="1.099557429e+10" fc="9e9"/>
    <BoundaryCond xmin="MUR" xmax="MUR" ymin="MUR" ymax="MUR" zmin="MUR" zmax="MUR"/>
  </FDTD>
  <ContinuousStructure>
    <Properties>
      <Excitation Name="wave" Type="10" Excite="1,-1,0.5" PropDir="1,1,0" Frequency="1e10" Delay="4e-11">
        <Primitives><Box Priority="0"><P1 X="2" Y="2" Z="2"/><P2 X="9" Y="8" Z="8"/></Box></Primitives>
      </Excitation>
      <Material Name="ball"><Property Epsilon="4" Mue="2"/>
        <Primitives><Sphere Priority="0" Radius="1.8"><Center X="5.4" Y="5.1" Z="4.9"/></Sphere></Primitives>
      </Material>
      <ProbeBox Name="e1" Type="2">
        <Primitives><Box Priority="0"><P1 X="5" Y="5" Z="5"/><P2 X="5" Y="5" Z="5"/></Box></Primitives>
      </ProbeBox>
      <ProbeBox Name="e2" Type="2">
        <Primitives><Box Priority="0"><P1 X="8" Y="7" Z="4"/><P2 X="8" Y="7" Z="4"/></Box></Primitives>
      </ProbeBox>
    </Properties>
    <RectilinearGrid DeltaUnit="0.001">
      <XLines>0,1,2,3,4,5,6,7,8,9,10,11</XLines>
      <YLines>0,1,2,3,4,5,6,7,8,9,10</YLines>
      <ZLines>0,1,2,3,4,5,6,7,8,9,10</ZLines>
    </RectilinearGrid>
  </ContinuousStructure>
</openEMS>
