"""The whole runs of the comparison. Both programs are given a case as SeisSol's input files."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from .programs import BENCH, SEISSOLC, run

CFL = 0.5
RATE = 2
SAMPLES = 100

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Material:
    rho: float
    vp: float
    vs: float


@dataclass(frozen=True)
class Case:
    order: int
    geometry: str  # A Gmsh file in bench/, whose volumes are numbered like the materials, from 1.
    materials: tuple[Material, ...]
    source: Point  # In a fine cluster: SeisSol delays a source by half its cell's step, and we by half the smallest.
    sigma: float  # Of the Gaussian moment rate.
    end_time: float
    receivers: tuple[Point, ...]
    coarsening: float = 1

    def coarser(self, factor: float) -> "Case":
        """With longer cells, longer waves, and about as many steps."""
        return replace(self, coarsening=factor, sigma=factor * self.sigma, end_time=factor * self.end_time)


ELASTIC = Case(
    order=6,
    geometry="graded.geo",
    materials=(Material(2700, 6000, 3464),),
    source=(5, 1, -2024),
    sigma=0.009,
    end_time=0.0875,
    receivers=((80, 60, -1930), (-120, 70, -2050), (50, -130, -1920)),
)

COUPLED = Case(
    order=6,
    geometry="coupled.geo",
    materials=(Material(2400, 2800, 1600), Material(1.225, 340, 0)),
    source=(-37, -44, -35),
    sigma=0.045,
    end_time=0.4,
    receivers=((230, 190, -180), (-160, 140, -20), (60, -45, 15), (-110, 70, 25)),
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
/
&Output
OutputFile = 'seissol/run'
WavefieldOutput = 0
iOutputMask = 0 0 0 0 0 0 0 0 0
Checkpoint = 0
RFileName = 'receivers.dat'
pickdt = {case.end_time / SAMPLES:.12g}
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
    per_sigma, half = 20, 80
    peak = 1 / (case.sigma * math.sqrt(2 * math.pi))
    rates = [peak * math.exp(-0.5 * (i / per_sigma) ** 2) for i in range(-half, half + 1)]
    lines = [
        "Moment tensor",
        "7e12 9e12 16e12",
        "9e12 -13e12 -5e12",
        "16e12 -5e12 11e12",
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


def write(case: Case, folder: Path) -> None:
    (folder / "seissol").mkdir(parents=True)
    run("gmsh", "-3", BENCH / case.geometry, "-clscale", case.coarsening, "-o", folder / "mesh.msh")
    run(SEISSOLC, "mesh", "mesh.msh", "-o", "mesh.h5", folder=folder)
    (folder / "parameters.par").write_text(parameters(case))
    (folder / "material.yaml").write_text(materials(case))
    (folder / "source.dat").write_text(source(case))
    (folder / "receivers.dat").write_text("".join(f"{x} {y} {z}\n" for x, y, z in case.receivers))
