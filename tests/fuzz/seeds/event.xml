<?xml version="1.0" encoding="UTF-8"?>
<q:quakeml xmlns="http://quakeml.org/xmlns/bed/1.2" xmlns:q="http://quakeml.org/xmlns/quakeml/1.2">
<eventParameters publicID="smi:local/c">
<event publicID="smi:local/first">
<preferredOriginID>smi:local/o2</preferredOriginID>
<origin publicID="smi:local/o1"><time><value>2020-03-14T15:09:26.5Z</value></time><type>hypocenter</type></origin>
<origin publicID="smi:local/o2"><time><value>2020-03-14T15:09:27Z</value></time>
<latitude><value>60.001</value></latitude><longitude><value>25.002</value></longitude><depth><value>900</value></depth></origin>
<focalMechanism publicID="smi:local/f1"><momentTensor publicID="smi:local/t"><derivedOriginID>smi:local/o2</derivedOriginID>
<tensor><Mrr><value>1e13</value></Mrr><Mtt><value>2e13</value></Mtt><Mpp><value>3e13</value></Mpp>
<Mrt><value>4e13</value></Mrt><Mrp><value>5e13</value></Mrp><Mtp><value>6e13</value></Mtp></tensor>
<sourceTimeFunction><type>triangle</type><duration>0.4</duration></sourceTimeFunction></momentTensor></focalMechanism>
</event>
<event publicID="smi:local/second">
<origin publicID="smi:local/o3"><time><value>2020-03-14T15:09:27.1Z</value></time>
<latitude><value>60</value></latitude><longitude><value>25</value></longitude><depth><value>700</value></depth></origin>
<magnitude publicID="smi:local/m1"><mag><value>4.1</value></mag><type>ML</type></magnitude>
<magnitude publicID="smi:local/m2"><mag><value>4.6</value></mag><type>Mww</type></magnitude>
<focalMechanism publicID="smi:local/f2"><nodalPlanes><nodalPlane1>
<strike><value>285</value></strike><dip><value>85</value></dip><rake><value>-30</value></rake>
</nodalPlane1></nodalPlanes></focalMechanism>
</event>
</eventParameters>
</q:quakeml>
