<openEMS>
<FDTD NumberOfTimesteps="50" endCriteria="1e-30" >
<Excitation Type="0" f0="3e10" fc="3e10"/>
<BoundaryCond xmin="PEC" xmax="PEC" ymin="PMC" ymax="PMC" zmin="PEC" zmax="PMC"/>
</FDTD>
<ContinuousStructure>
<Properties>
<Material Name="m" ><Property Epsilon="3" Mue="2" Kappa="0.5"/><Primitives><Box Priority="0"><P1 X="2.2" Y="2" Z="1"/><P2 X="6" Y="7" Z="4.2"/></Box></Primitives></Material>
<LumpedElement Name="rc" Direction="0" Caps="0" R="200" C="1e-13"><Primitives><Box Priority="0"><P1 X="3.6" Y="3" Z="2"/><P2 X="4.6" Y="3" Z="2"/></Box></Primitives></LumpedElement>
<Excitation Name="s" Type="0" Excite="1,0.5,-0.7"><Primitives><Box Priority="0"><P1 X="1" Y="1.2" Z="1"/><P2 X="3.6" Y="3" Z="3.3"/></Box></Primitives></Excitation>
<Excitation Name="bent" Type="0" Excite="1,2,3"><Primitives><Curve Priority="0"><Vertex X="6" Y="5.4" Z="3.3"/><Vertex X="2.2" Y="2" Z="2"/><Vertex X="4.6" Y="2" Z="2"/></Curve></Primitives></Excitation>
<DumpBox Name="e_nodes" DumpType="0" DumpMode="1" FileType="1" StartTime="6.8e-11" StopTime="6.8e-11"><Primitives><Box Priority="0"><P1 X="-1" Y="-1" Z="-1"/><P2 X="9" Y="9" Z="9"/></Box></Primitives></DumpBox>
<DumpBox Name="h_edges" DumpType="1" DumpMode="0" FileType="1" StartTime="6.8e-11" StopTime="6.8e-11"><Primitives><Box Priority="0"><P1 X="1.9" Y="1.4" Z="3"/><P2 X="8" Y="4" Z="3"/></Box></Primitives></DumpBox>
<DumpBox Name="h_nodes" DumpType="1" DumpMode="1" FileType="1" StartTime="6.8e-11" StopTime="6.8e-11" SubSampling="1,2,3"><Primitives><Box Priority="0"><P1 X="-1" Y="-1" Z="-1"/><P2 X="9" Y="9" Z="9"/></Box></Primitives></DumpBox>
<DumpBox Name="j_cells" DumpType="2" DumpMode="2" FileType="1" StartTime="6.8e-11" StopTime="6.8e-11"><Primitives><Box Priority="0"><P1 X="1.3" Y="1.9" Z="2.2"/><P2 X="4.4" Y="3.2" Z="2.2"/></Box></Primitives></DumpBox>
<DumpBox Name="curl_cells" DumpType="3" DumpMode="2" FileType="1" StartTime="6.8e-11" StopTime="6.8e-11" OptResolution="2.3"><Primitives><Box Priority="0"><P1 X="-1" Y="-1" Z="-1"/><P2 X="9" Y="9" Z="9"/></Box></Primitives></DumpBox>
<DumpBox Name="b_cells" DumpType="5" DumpMode="2" FileType="1" StartTime="6.8e-11" StopTime="6.8e-11"><Primitives><Box Priority="0"><P1 X="0" Y="0" Z="2.6"/><P2 X="8" Y="7" Z="2.6"/></Box></Primitives></DumpBox>
<DumpBox Name="d_nodes_f" DumpType="14" DumpMode="1" FileType="1"><FD_Samples>2e10,4e10</FD_Samples><Primitives><Box Priority="0"><P1 X="1.3" Y="1.9" Z="2.2"/><P2 X="4.4" Y="3.2" Z="2.2"/></Box></Primitives></DumpBox>
<DumpBox Name="curl_edges_f" DumpType="13" DumpMode="0" FileType="1"><FD_Samples>2e10,4e10</FD_Samples><Primitives><Box Priority="0"><P1 X="1.3" Y="1.9" Z="2.2"/><P2 X="4.4" Y="3.2" Z="2.2"/></Box></Primitives></DumpBox>
<ProbeBox Name="e_mode" Type="10" Weight="2"><Attributes ModeFunctionX="1+y*z" ModeFunctionY="x+z" ModeFunctionZ="3+x"/><FD_Samples>2e10,4e10</FD_Samples><Primitives><Box Priority="0"><P1 X="3.6" Y="0" Z="0"/><P2 X="3.6" Y="7" Z="5"/></Box></Primitives></ProbeBox>
<ProbeBox Name="h_mode" Type="11"><Attributes ModeFunctionX="1+y*z" ModeFunctionY="x+z" ModeFunctionZ="3+x"/><Primitives><Box Priority="0"><P1 X="1.9" Y="1.4" Z="3"/><P2 X="6" Y="5" Z="3.1"/></Box></Primitives></ProbeBox>
<ProbeBox Name="thick_loop" Type="1"><Primitives><Box Priority="0"><P1 X="1.3" Y="1.9" Z="2.1"/><P2 X="4.4" Y="3.2" Z="3.2"/></Box></Primitives></ProbeBox>
</Properties>
<RectilinearGrid DeltaUnit="0.001"><XLines>0,1,2.2,3.6,4.6,6,7,8</XLines><YLines>0,1.2,2,3,4.4,5.4,7</YLines><ZLines>0,1,2,3.3,4.2,5</ZLines></RectilinearGrid>
</ContinuousStructure>
</openEMS>
