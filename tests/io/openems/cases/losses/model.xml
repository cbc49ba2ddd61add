<!-- A conducting sheet a few skin depths thick, and a body with a Drude pole in each field. -->
<openEMS>
  <FDTD NumberOfTimesteps="300" endCriteria="1e-30" OverSampling="2">
    <Excitation Type="0" f0="1.099557429e+10" fc="9e9"/>
    <BoundaryCond xmin="MUR" xmax="MUR" ymin="MUR" ymax="MUR" zmin="PEC" zmax="MUR"/>
  </FDTD>
  <ContinuousStructure>
    <Properties>
      <Excitation Name="s" Type="0" Excite="1,0.5,0.3">
        <Primitives><Box Priority="0"><P1 X="2" Y="2" Z="1"/><P2 X="4" Y="4" Z="3"/></Box></Primitives>
      </Excitation>
      <ConductingSheet Name="sheet" Conductivity="2e5" Thickness="5e-5">
        <Primitives><Box Priority="5"><P1 X="2" Y="2" Z="4"/><P2 X="8" Y="7" Z="4"/></Box></Primitives>
      </ConductingSheet>
      <LorentzMaterial Name="plasma"><Property Epsilon="2" EpsilonPlasmaFrequency="6e9" EpsilonRelaxTime="1e-10" MuePlasmaFrequency="5e9" MueRelaxTime="1e-10"/>
        <Primitives><Box Priority="0"><P1 X="5.2" Y="2.2" Z="1.2"/><P2 X="8.7" Y="6.7" Z="2.7"/></Box></Primitives>
      </LorentzMaterial>
      <ProbeBox Name="e1" Type="2">
        <Primitives><Box Priority="0"><P1 X="6" Y="4" Z="2"/><P2 X="6" Y="4" Z="2"/></Box></Primitives>
      </ProbeBox>
      <ProbeBox Name="e2" Type="2">
        <Primitives><Box Priority="0"><P1 X="5" Y="4" Z="5"/><P2 X="5" Y="4" Z="5"/></Box></Primitives>
      </ProbeBox>
    </Properties>
    <RectilinearGrid DeltaUnit="0.001">
      <XLines>0,1,2,3,4,5,6,7,8,9,10,11</XLines>
      <YLines>0,1,2,3,4,5,6,7,8,9</YLines>
      <ZLines>0,1,2,3,4,5,6,7,8</ZLines>
    </RectilinearGrid>
  </ContinuousStructure>
</openEMS>
