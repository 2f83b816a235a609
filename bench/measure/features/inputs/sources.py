"""Catalogues, of which one event is run; finite faults, with the placing of their subfaults; and long configs."""

import json
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from measure.features.feature import Feature, Job, Trial
from measure.features.inputs.site import (
    HALF_WIDTH,
    LATITUDE,
    LONGITUDE,
    QUIET_RUN,
    degrees,
    quiet_job,
    scattered,
    trial,
    write_lines,
)

COMPONENTS = ("Mrr", "Mtt", "Mpp", "Mrt", "Mrp", "Mtp")


@dataclass(frozen=True)
class Event:
    name: str
    time: datetime
    longitude: float
    latitude: float
    tensor: list[float]  # In 1e23 dyne cm.


def events(count: int) -> Iterator[Event]:
    chance = random.Random(count)
    for i, (x, y) in enumerate(scattered(count, HALF_WIDTH)):
        time = datetime(1990, 1, 1) + timedelta(hours=7 * i)
        yield Event(f"C{time:%Y%m%d%H%M}A", time, *degrees(x, y), [chance.uniform(-5, 5) for _ in COMPONENTS])


def cmtsolution(count: int) -> Iterator[str]:
    for e in events(count):
        yield f" PDE {e.time:%Y %m %d %H %M %S}.00 {e.latitude:8.4f} {e.longitude:9.4f}   9.0 5.1 5.1 CENTRAL ITALY"
        yield f"event name:     {e.name}\ntime shift:      3.1000\nhalf duration:   1.2000"
        yield f"latitude:       {e.latitude:.4f}\nlongitude:      {e.longitude:.4f}\ndepth:           9.0000"
        yield from (f"{name}:      {1e23 * value:13.6e}" for name, value in zip(COMPONENTS, e.tensor, strict=True))


def ndk(count: int) -> Iterator[str]:
    for e in events(count):
        yield f"PDEW {e.time:%Y/%m/%d %H:%M:%S}.0 {e.latitude:6.2f} {e.longitude:7.2f}   9.0 5.1 5.1 CENTRAL ITALY"
        yield f"{e.name}   B: 40   60  40 S: 70  110  50 M:  0    0   0 CMT: 1 TRIHD:  1.2"
        yield f"CENTROID:      3.1 0.1 {e.latitude:6.2f} 0.01 {e.longitude:7.2f} 0.01   9.0  0.5 FREE S-20090706084500"
        yield "23" + "".join(f"{value:7.3f} 0.020" for value in e.tensor)
        yield "V10   3.581  4  44  -0.537  6 134  -3.044 83 280   3.312 127 42  -99 319 49  -82"


def quakeml(count: int) -> Iterator[str]:
    def quantities(**values: object) -> str:
        return "".join(f"<{name}><value>{value}</value></{name}>" for name, value in values.items())

    yield '<q:quakeml xmlns:q="http://quakeml.org/xmlns/quakeml/1.2" xmlns="http://quakeml.org/xmlns/bed/1.2">'
    yield '<eventParameters publicID="smi:local/all">'
    for e in events(count):
        name = f"smi:local/{e.name}"
        origin = quantities(time=f"{e.time.isoformat()}Z", latitude=e.latitude, longitude=e.longitude, depth=9000)
        tensor = quantities(**{key: f"{1e16 * value:.4e}" for key, value in zip(COMPONENTS, e.tensor, strict=True)})
        yield f'<event publicID="{name}"><preferredOriginID>{name}/origin</preferredOriginID>'
        yield f'<origin publicID="{name}/origin">{origin}</origin>'
        yield f'<magnitude publicID="{name}/mw">{quantities(mag=5.1)}<type>Mw</type></magnitude>'
        yield f'<focalMechanism publicID="{name}/mechanism"><momentTensor publicID="{name}/tensor">'
        yield f"<derivedOriginID>{name}/origin</derivedOriginID><tensor>{tensor}</tensor>"
        yield "<sourceTimeFunction><type>triangle</type><duration>2.4</duration></sourceTimeFunction>"
        yield "</momentTensor></focalMechanism></event>"
    yield "</eventParameters></q:quakeml>"


@dataclass(frozen=True)
class Subfault:
    x: float
    y: float
    depth: float
    slip: float
    start: float
    rise: float


STRIKE, DIP, RAKE = 90, 45, -80
LENGTH, WIDTH = 25e3, 10e3


def rupture(count: int) -> tuple[int, int, list[Subfault]]:
    """With its subfaults along the strike and down the dip."""
    chance = random.Random(count)
    down = round(math.sqrt(count * WIDTH / LENGTH))
    along = count // down
    subfaults = []
    for i in range(along * down):
        x, w = LENGTH * ((i % along + 0.5) / along - 0.5), WIDTH * (i // along + 0.5) / down
        level = w / math.sqrt(2)
        start = math.hypot(x + 6e3, w - 7e3) / 2700
        subfaults.append(Subfault(x, -level, 2e3 + level, chance.uniform(0.1, 2), start, chance.uniform(0.6, 1.9)))
    return along, down, subfaults


def srf(count: int) -> Iterator[str]:
    """With 60 to 190 samples for each subfault."""
    _, _, subfaults = rupture(count)
    area, step = 1e4 * LENGTH * WIDTH / len(subfaults), 0.01
    pulses = {n: [2 * math.sin(math.pi * i / n) ** 2 / (n * step) for i in range(n)] for n in range(60, 191)}
    yield f"2.0\nPOINTS {len(subfaults)}"
    for s in subfaults:
        pulse, (longitude, latitude) = pulses[round(s.rise / step)], degrees(s.x, s.y)
        place = f"{longitude:.6f} {latitude:.6f} {s.depth / 1e3:.5e}"
        yield f"{place} {STRIKE} {DIP} {area:.5e} {s.start:.4f} {step} 3.4e5 2.7"
        yield f"{RAKE} {100 * s.slip:.4f} {len(pulse)} 0.0 0 0.0 0"
        layout = (" %12.5e" * 6 + "\n") * (len(pulse) // 6) + " %12.5e" * (len(pulse) % 6)
        yield layout % tuple(100 * s.slip * rate for rate in pulse)


def fsp(count: int) -> Iterator[str]:
    along, down, subfaults = rupture(count)
    yield f"% FINITE-SOURCE RUPTURE MODEL\n% Loc : LAT = {LATITUDE} LON = {LONGITUDE} DEP = 7"
    yield f"% Mech : STRK = {STRIKE} DIP = {DIP} RAKE = {RAKE}\n% SVF : triang\n% Nsbfs = {len(subfaults)} subfaults"
    yield f"% Invs : Dx = {LENGTH / along / 1e3} km Dz = {WIDTH / down / 1e3} km"
    yield "% LAT LON X==EW Y==NS Z SLIP RAKE TRUP RISE"
    for s in subfaults:
        longitude, latitude = degrees(s.x, s.y)
        place = f"{latitude:9.4f} {longitude:9.4f} {s.x / 1e3:9.4f} {s.y / 1e3:9.4f} {s.depth / 1e3:9.4f}"
        yield f"{place} {s.slip:8.4f} {RAKE} {s.start:8.3f} {s.rise:8.3f}"


def param(count: int) -> Iterator[str]:
    along, down, subfaults = rupture(count)
    yield f"#Total number of fault_segments= 1\n#Fault_segment = 1 nx(Along-strike)= {along} ny(downdip)= {down}"
    yield "#Lat. Lon. depth slip rake strike dip t_rup t_ris t_fal mo"
    for s in subfaults:
        longitude, latitude = degrees(s.x, s.y)
        moment = 3e17 * s.slip * LENGTH * WIDTH / len(subfaults)
        place = f"{latitude:12.6f} {longitude:12.6f} {s.depth / 1e3:12.6f}"
        times = f"{s.start:.6f} {0.3 * s.rise:.6f} {0.7 * s.rise:.6f}"
        yield f"{place} {100 * s.slip:.6f} {RAKE} {STRIKE} {DIP} {times} {moment:.6e}"


def sampled_pulse(folder: Path, count: int) -> Trial:
    rows = (f"{100 * i / count:.6f} {math.exp(-((10 * i / count - 5) ** 2)):.8e}" for i in range(count))
    path = write_lines(folder / "stf.txt", ["time rate"], rows)
    return trial(folder, {"sources.0.time_function": {"sampled": {"file": path}}})


def long_config(folder: Path, count: int) -> Trial:
    chance = random.Random(count)
    others = (f"{key}: {json.dumps(value)}" for key, value in QUIET_RUN.items() if key != "sources")
    sources = (
        f"  - position: [{x:.1f}, {y:.1f}, {chance.uniform(-15e3, -2e3):.1f}]\n"
        f"    moment_tensor: {{xx: {chance.uniform(-1e14, 1e14):.4e}, xy: {chance.uniform(-1e14, 1e14):.4e}}}\n"
        f"    time_function: {{gaussian: {{center: {chance.uniform(60, 70):.3f}, sigma: 10}}}}"
        for x, y in scattered(count, 0.8 * HALF_WIDTH)
    )
    return Trial(Job(write_lines(folder / "long.yaml", others, ["sources:"], sources)), quiet_job(folder))


def feature(name: str, unit: str, lines: Callable[[int], Iterator[str]], **keys: object) -> Feature:
    def prepare(folder: Path, count: int) -> Trial:
        return trial(folder, {"sources.0": {"file": write_lines(folder / "source", lines(count)), **keys}})

    return Feature(name, 2000, unit, prepare)


FEATURES = [
    feature("Catalogue in CMTSOLUTION", "events", cmtsolution, event=1),
    feature("Catalogue in NDK", "events", ndk, event=1),
    feature("Catalogue in QuakeML", "events", quakeml, event=1),
    feature("Finite fault in SRF", "subfaults", srf),
    feature("Finite fault in FSP", "subfaults", fsp),
    feature("Finite fault in the USGS's .param", "subfaults", param),
    Feature("Time function in a table", 20_000, "samples", sampled_pulse),
    Feature("Point sources in a config", 2000, "sources", long_config),
]
