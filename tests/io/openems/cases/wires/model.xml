<!-- A curve whose route has ties, a wire thinner than a cell, and a loop about a point just above a line. The filling ends at the walls, so the cells beyond them set the timestep. -->
<openEMS>
  <FDTD NumberOfTimesteps="200" CellConstantMaterial="1" endCriteria="1e-30" OverSampling="2">
    <Excitation Type="0" f0="1.099557429e+10" fc="9e9"/>
    <BoundaryCond xmin="PEC" xmax="PEC" ymin="PEC" ymax="PEC" zmin="PEC" zmax="PEC"/>
  </FDTD>
  <ContinuousStructure>
    <Properties>
      <Excitation Name="s" Type="0" Excite="1,0.5,0.3">
        <Primitives><Box Priority="0"><P1 X="1" Y="1" Z="1"/><P2 X="3" Y="3" Z="3"/></Box></Primitives>
      </Excitation>
      <Material Name="filling"><Property Epsilon="2"/>
        <Primitives><Box Priority="0"><P1 X="0" Y="0" Z="0"/><P2 X="11" Y="9" Z="8"/></Box></Primitives>
      </Material>
      <Metal Name="lines">
        <Primitives><Curve Priority="5"><Vertex X="4" Y="1" Z="5"/><Vertex X="6" Y="3" Z="7"/></Curve><Curve Priority="5"><Vertex X="7" Y="1" Z="5"/><Vertex X="7" Y="8" Z="2"/><Vertex X="2" Y="4" Z="3"/></Curve><Wire Priority="5" WireRadius="0.2"><Vertex X="9.3" Y="1.4" Z="1.2"/><Vertex X="8.1" Y="7.3" Z="6.6"/></Wire></Primitives>
      </Metal>
      <ProbeBox Name="loop" Type="1" NormDir="2">
        <Primitives><Box Priority="0"><P1 X="5.2" Y="3.1" Z="2.5"/><P2 X="5.2" Y="3.1" Z="2.5"/></Box></Primitives>
      </ProbeBox>
      <ProbeBox Name="e1" Type="2">
        <Primitives><Box Priority="0"><P1 X="8" Y="5" Z="4"/><P2 X="8" Y="5" Z="4"/></Box></Primitives>
      </ProbeBox>
      <ProbeBox Name="e2" Type="2">
        <Primitives><Box Priority="0"><P1 X="5" Y="2" Z="6"/><P2 X="5" Y="2" Z="6"/></Box></Primitives>
      </ProbeBox>
    </Properties>
    <RectilinearGrid DeltaUnit="0.001">
      <XLines>0,1,2,3,4,5,6,7,8,9,10,11</XLines>
      <YLines>0,1,2,3,4,5,6,7,8,9</YLines>
      <ZLines>0,1,2,3,4,5,6,7,8</ZLines>
    </RectilinearGrid>
  </ContinuousStructure>
</openEMS>
