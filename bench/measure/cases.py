"""Point sources as SeisSol's input files, and the whole runs of bench/compare, which gives those to both programs."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from .programs import BENCH, SEISSOLC, run

CFL = 0.5
RATE = 2
LEAD = 4  # A run starts this many sigma before its pulse's centre.

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Material:
    rho: float
    vp: float
    vs: float


@dataclass(frozen=True)
class Case:
    order: int
    geometry: str  # A Gmsh file in bench/, or a config, whose groups are numbered like the materials, from 1.
    materials: tuple[Material, ...]
    source: Point  # In a fine cluster: SeisSol delays a source by half its cell's step, and we by half the smallest.
    sigma: float  # Of the Gaussian moment rate.
    end_time: float
    receivers: tuple[Point, ...]
    coarsening: float = 1
    moment: tuple[Point, ...] = ((7e12, 9e12, 16e12), (9e12, -13e12, -5e12), (16e12, -5e12, 11e12))  # SeisSol's sign.
    samples: int = 100
    least_wiggle: float = 1  # SeisSol may shorten its smallest step to this share, for cheaper clusters.

    def coarser(self, factor: float) -> "Case":
        """With longer cells, longer waves, and about as many steps."""
        return replace(self, coarsening=factor, sigma=factor * self.sigma, end_time=factor * self.end_time)


# The receivers are about three cells or more from the source. Nearer, a source in one cell and a spread one differ by
# more than 1%, since neither is resolved there.
ELASTIC = Case(
    order=6,
    geometry="graded.geo",
    materials=(Material(2700, 6000, 3464),),
    source=(5, 1, -2024),
    sigma=0.01,
    end_time=0.0875,
    receivers=((125, 100, -1870), (-180, 105, -2060), (65, -165, -1890)),
)

COUPLED = Case(
    order=6,
    geometry="coupled.geo",
    materials=(Material(2400, 2800, 1600), Material(1.225, 340, 0)),
    source=(-37, -44, -35),
    sigma=0.055,
    end_time=0.4,
    receivers=((230, 190, -180), (-260, 240, -20), (260, -145, 15), (-210, 170, 25)),
)

CASES = {"elastic-4": replace(ELASTIC, order=4, sigma=0.02, end_time=0.2), "elastic-6": ELASTIC, "coupled-6": COUPLED}


def parameters(case: Case) -> str:
    """An output interval that is shorter than the run would cut SeisSol's steps. Averaging the materials over each
    cell would change nothing here, and add to its set-up time and peak memory."""
    return f"""\
&Equations
MaterialFileName = 'material.yaml'
UseCellHomogenizedMaterial = 0
/
&SourceType
Type = 50
FileName = 'source.dat'
/
&MeshNml
MeshFile = 'mesh.h5'
MeshGenerator = 'PUML'
/
&Discretization
CFL = {CFL}
ClusteredLTS = {RATE}
LtsWiggleFactorMin = {case.least_wiggle}
/
&Output
OutputFile = 'seissol/run'
WavefieldOutput = 0
iOutputMask = 0 0 0 0 0 0 0 0 0
Checkpoint = 0
RFileName = 'receivers.dat'
pickdt = {case.end_time / case.samples:.12g}
ReceiverOutputInterval = {case.end_time:.12g}
/
&AbortCriteria
EndTime = {case.end_time:.12g}
/
"""


def materials(case: Case) -> str:
    text = "!Any\ncomponents:\n"
    for group, m in enumerate(case.materials, 1):
        mu = m.rho * m.vs**2
        values = f"rho: {m.rho}, mu: {mu}, lambda: {m.rho * m.vp**2 - 2 * mu}"
        text += f"  - !GroupFilter\n    groups: {group}\n    components: !ConstantMap\n      map: {{{values}}}\n"
    return text


def source(case: Case) -> str:
    per_sigma, half = 20, 20 * LEAD
    peak = 1 / (case.sigma * math.sqrt(2 * math.pi))
    rates = [peak * math.exp(-0.5 * (i / per_sigma) ** 2) for i in range(-half, half + 1)]
    lines = [
        "Moment tensor",
        *(" ".join(map(str, row)) for row in case.moment),
        "Number of points",
        1,
        "x y z strike dip rake area onset",
        f"{' '.join(map(str, case.source))} 0 0 0 1 0",
        "Interval and number of samples",
        f"{case.sigma / per_sigma} {len(rates)}",
        "Samples",
        *rates,
    ]
    return "".join(f"{line}\n" for line in lines)


def make_mesh(case: Case, folder: Path) -> float:
    """Returns the CPU seconds that it took."""
    name, seconds = case.geometry, 0.0
    if name.endswith(".geo"):
        name = "mesh.msh"
        seconds = run("gmsh", "-3", BENCH / case.geometry, "-clscale", case.coarsening, "-o", folder / name).cpu_seconds
    return seconds + run(SEISSOLC, "mesh", name, "-o", "mesh.h5", folder=folder).cpu_seconds


def write(case: Case, folder: Path) -> None:
    (folder / "seissol").mkdir(parents=True, exist_ok=True)
    (folder / "parameters.par").write_text(parameters(case))
    (folder / "material.yaml").write_text(materials(case))
    (folder / "source.dat").write_text(source(case))
    (folder / "receivers.dat").write_text("".join(f"{x} {y} {z}\n" for x, y, z in case.receivers))
