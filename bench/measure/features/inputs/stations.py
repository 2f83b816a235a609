"""A network's list of stations in each format. One in a hundred is in the box, and the others are skipped."""

from collections.abc import Callable, Iterator
from pathlib import Path

from measure.features.feature import Feature, Trial
from measure.features.inputs.site import HALF_WIDTH, degrees, scattered, trial, write_lines

CHANNELS = ("HHZ", "HHN", "HHE")
START = "2009-04-06T00:00:00"


def places(count: int) -> Iterator[tuple[str, float, float]]:
    return ((f"S{i:04X}", x, y) for i, (x, y) in enumerate(scattered(count, 10 * HALF_WIDTH)))


def sites(count: int) -> Iterator[tuple[str, float, float]]:
    return ((name, *degrees(x, y)) for name, x, y in places(count))


def table(count: int) -> Iterator[str]:
    yield "Station,Longitude (deg),Latitude (deg),Elevation (m),Site"
    yield from (f'{name},{lon:.5f},{lat:.5f},12.5,"Town hall, cellar"' for name, lon, lat in sites(count))


def specfem(count: int) -> Iterator[str]:
    return (f"{name}  IV  {lat:10.5f} {lon:10.5f}  12.5  0.0" for name, lon, lat in sites(count))


def seissol(count: int) -> Iterator[str]:
    return (f"{x:.10e} {y:.10e} -1.0" for _, x, y in places(count))


def bbp(count: int) -> Iterator[str]:
    return (f"{lon:.4f}\t{lat:.4f}\t{name}\t760" for name, lon, lat in sites(count))


def fdsn_text(count: int) -> Iterator[str]:
    yield "#Network|Station|Location|Channel|Latitude|Longitude|Elevation|Depth|Azimuth|Dip|StartTime|EndTime"
    for name, lon, lat in sites(count):
        yield from (f"IV|{name}||{code}|{lat:.5f}|{lon:.5f}|12.5|0.0|0.0|-90.0|{START}|" for code in CHANNELS)


def station_xml(count: int) -> Iterator[str]:
    response = (
        "<Response><InstrumentSensitivity><Value>6.0e8</Value><Frequency>1.0</Frequency>"
        "<InputUnits><Name>M/S</Name></InputUnits><OutputUnits><Name>COUNTS</Name></OutputUnits>"
        "</InstrumentSensitivity></Response>"
    )
    yield '<FDSNStationXML xmlns="http://www.fdsn.org/xml/station/1" schemaVersion="1.1"><Network code="IV">'
    for name, lon, lat in sites(count):
        place = f"<Latitude>{lat:.5f}</Latitude><Longitude>{lon:.5f}</Longitude><Elevation>12.5</Elevation>"
        yield f'<Station code="{name}" startDate="{START}">{place}<Site><Name>Town hall</Name></Site>'
        for code in CHANNELS:
            yield f'<Channel code="{code}" locationCode="" startDate="{START}">{place}<Depth>0</Depth>'
            yield f"<Azimuth>0</Azimuth><Dip>-90</Dip><SampleRate>100</SampleRate>{response}</Channel>"
        yield "</Station>"
    yield "</Network></FDSNStationXML>"


def feature(name: str, file: str, lines: Callable[[int], Iterator[str]]) -> Feature:
    def prepare(folder: Path, count: int) -> Trial:
        return trial(folder, {"receivers": {"file": write_lines(folder / file, lines(count)), "outside": "skip"}})

    return Feature(f"Stations in {name}", 1000, "stations", prepare)


FEATURES = [
    feature("CSV", "stations.csv", table),
    feature("SPECFEM's list", "STATIONS", specfem),
    feature("SeisSol's list", "receivers.dat", seissol),
    feature("the Broadband Platform's list", "stations.stl", bbp),
    feature("FDSN's text", "channels.txt", fdsn_text),
    feature("StationXML", "inventory.xml", station_xml),
]
