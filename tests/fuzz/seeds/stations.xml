<?xml version="1.0" encoding="ISO-8859-1"?>
<FDSNStationXML xmlns="http://www.fdsn.org/xml/station/1" schemaVersion="1.2">
 <Network code="XX">
  <Station code="AAA" startDate="2001-01-01T00:00:00Z">
   <Latitude>60.001</Latitude><Longitude>25.002</Longitude><Elevation>12</Elevation>
   <Channel code="HHZ" locationCode="00" startDate="2001-01-01T00:00:00Z" endDate="2010-01-01T00:00:00Z">
    <Latitude>60.001</Latitude><Longitude>25.002</Longitude><Elevation>-88</Elevation><Depth unit="METERS">100</Depth>
    <Response><Stage number="1"/></Response>
   </Channel>
   <Channel code="HNZ" locationCode=""/>
  </Station>
  <Station code="FAR"><Latitude>10</Latitude><Longitude>25</Longitude><Elevation>3</Elevation></Station>
 </Network>
</FDSNStationXML>
