<?xml version="1.0" encoding="UTF-8"?>
<FDSNStationXML xmlns="http://www.fdsn.org/xml/station/1" schemaVersion="1.2">
  <Source>SYNTHETIC stations, which never stood</Source>
  <Created>2000-01-01T00:00:00Z</Created>
  <Network code="XX">
    <Station code="RIDGE">
      <Latitude>-34.9639</Latitude><Longitude>-24.9671</Longitude>
      <Elevation>1149</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="SCARP">
      <Latitude>-35.0180</Latitude><Longitude>-24.9288</Longitude>
      <Elevation>200</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="PASS">
      <Latitude>-34.9730</Latitude><Longitude>-25.0329</Longitude>
      <Elevation>1202</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="MINE">
      <Latitude>-34.9279</Latitude><Longitude>-25.0986</Longitude>
      <Elevation>1064</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="LAKE">
      <Latitude>-35.0090</Latitude><Longitude>-25.1424</Longitude>
      <Elevation>988</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="FARM">
      <Latitude>-35.0721</Latitude><Longitude>-24.9781</Longitude>
      <Elevation>99</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="TOWN">
      <Latitude>-35.0541</Latitude><Longitude>-24.8905</Longitude>
      <Elevation>85</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="PORT">
      <Latitude>-35.0992</Latitude><Longitude>-24.8412</Longitude>
      <Elevation>53</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="MILL">
      <Latitude>-34.9820</Latitude><Longitude>-24.8576</Longitude>
      <Elevation>163</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="DAM">
      <Latitude>-34.9099</Latitude><Longitude>-24.9124</Longitude>
      <Elevation>1485</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="FORD">
      <Latitude>-35.0901</Latitude><Longitude>-25.0876</Longitude>
      <Elevation>191</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
    <Station code="PEAK">
      <Latitude>-34.8963</Latitude><Longitude>-25.0110</Longitude>
      <Elevation>839</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
  </Network>
</FDSNStationXML>
