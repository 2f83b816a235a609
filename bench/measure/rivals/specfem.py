"""SPECFEM3D Cartesian 4.1, on a grid of bricks whose outermost ones are a C-PML."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..programs import HUGE_PAGES, Failure, find, run
from . import problem
from .problem import DISTANCES, HALF_SPACE, LAYER, MOMENT, SOURCE_DEPTH, THICKNESS, Record, Solution

POINTS = 8  # NGLLX, which is fixed when SPECFEM3D is built.
HALF_DURATION = 1.628 * math.sqrt(2)  # In sigma. A run starts two of these before the pulse's centre.
DYNE_CM = 1e7  # In a newton metre.
CORNERS = [(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
SIDES = {"xmin": (0, 0), "xmax": (0, 1), "ymin": (1, 0), "ymax": (1, 1), "bottom": (2, 0), "top": (2, 1)}
PML_REGIONS = {"x": 1, "y": 2, "z": 3, "xy": 4, "xz": 5, "yz": 6, "xyz": 7}  # By the axes along which it damps.

# SPECFEM3D has no defaults, so it must be told of all that a run does not use.
TURNED_OFF = """
    SAVE_FORWARD INVERSE_FWI_FULL_PROBLEM LTS_MODE USE_LDDRK INCREASE_CFL_FOR_LDDRK APPROXIMATE_OCEAN_LOAD TOPOGRAPHY
    ATTENUATION ANISOTROPY GRAVITY USE_OLSEN_ATTENUATION STACEY_ABSORBING_CONDITIONS PML_INSTEAD_OF_FREE_SURFACE
    STACEY_INSTEAD_OF_FREE_SURFACE BOTTOM_FREE_SURFACE UNDO_ATTENUATION_AND_OR_PML CREATE_SHAKEMAP MOVIE_SURFACE
    MOVIE_VOLUME SAVE_DISPLACEMENT USE_HIGHRES_FOR_MOVIES SAVE_MESH_FILES USE_FORCE_POINT_SOURCE
    USE_RICKER_TIME_FUNCTION USE_EXTERNAL_SOURCE_FILE PRINT_SOURCE_TIME_FUNCTION SAVE_SEISMOGRAMS_DISPLACEMENT
    SAVE_SEISMOGRAMS_ACCELERATION SAVE_SEISMOGRAMS_PRESSURE SAVE_SEISMOGRAMS_STRAIN SAVE_SEISMOGRAMS_IN_ADJOINT_RUN
    USE_BINARY_FOR_SEISMOGRAMS SU_FORMAT ASDF_FORMAT WRITE_SEISMOGRAMS_BY_MAIN SAVE_ALL_SEISMOS_IN_ONE_FILE
    USE_TRICK_FOR_BETTER_PRESSURE USE_SOURCE_ENCODING OUTPUT_ENERGY READ_ADJSRC_ASDF ANISOTROPIC_KL SAVE_TRANSVERSE_KL
    ANISOTROPIC_VELOCITY_KL APPROXIMATE_HESS_KL SAVE_MOHO_MESH COUPLE_WITH_INJECTION_TECHNIQUE
    MESH_A_CHUNK_OF_THE_EARTH RECIPROCITY_AND_KH_INTEGRAL BROADCAST_SAME_MESH_AND_MODEL GPU_MODE ADIOS_ENABLED
    ADIOS_FOR_DATABASES ADIOS_FOR_MESH ADIOS_FOR_FORWARD_ARRAYS ADIOS_FOR_KERNELS ADIOS_FOR_UNDO_ATTENUATION
""".split()
UNUSED = """
    UTM_PROJECTION_ZONE PARTITIONING_TYPE RATIO_BY_WHICH_TO_INCREASE_IT TOMOGRAPHY_PATH SEP_MODEL_DIRECTORY
    ATTENUATION_f0_REFERENCE MIN_ATTENUATION_PERIOD MAX_ATTENUATION_PERIOD OLSEN_ATTENUATION_RATIO
    NT_DUMP_ATTENUATION MOVIE_TYPE NTSTEP_BETWEEN_FRAMES HDUR_MOVIE NTSTEP_BETWEEN_OUTPUT_ENERGY
    NTSTEP_BETWEEN_READ_ADJSRC INJECTION_TECHNIQUE_TYPE TRACTION_PATH FKMODEL_FILE
""".split()
TURNED_ON = """
    PML_CONDITIONS SAVE_SEISMOGRAMS_VELOCITY SUPPRESS_UTM_PROJECTION USE_SOURCES_RECEIVERS_Z COMPUTE_FREQ_BAND_AUTOMATIC
""".split()


def parameters(dt: float, steps: int, pml_frequency: float) -> str:
    values = {
        **dict.fromkeys(TURNED_OFF, ".false."),
        **dict.fromkeys(TURNED_ON, ".true."),
        **dict.fromkeys(UNUSED, 1),
        **dict.fromkeys(("SIMULATION_TYPE", "NPROC", "NUMBER_OF_SIMULTANEOUS_RUNS", "NTSTEP_BETWEEN_OUTPUT_SAMPLE"), 1),
        **dict.fromkeys(("NSTEP", "NTSTEP_BETWEEN_OUTPUT_INFO", "NTSTEP_BETWEEN_OUTPUT_SEISMOS"), steps),
        "DT": dt,
        "f0_FOR_PML": pml_frequency,
        "NOISE_TOMOGRAPHY": 0,
        "NGNOD": len(CORNERS),
        "MODEL": "default",
        "LOCAL_PATH": "databases",
    }
    return "".join(f"{name} = {value}\n" for name, value in values.items())


def source(sigma: float) -> str:
    """A CMTSOLUTION: r is up, t is -y and p is x."""
    m = DYNE_CM * MOMENT
    values = {"time shift": 0, "half duration": HALF_DURATION * sigma, "y": 0, "x": 0, "z": -SOURCE_DEPTH}
    moment = {"Mrr": m[2, 2], "Mtt": m[1, 1], "Mpp": m[0, 0], "Mrt": -m[1, 2], "Mrp": m[0, 2], "Mtp": -m[0, 1]}
    lines = (f"{name}: {value:.12g}\n" for name, value in (values | moment).items())
    return "PDE 2000 1 1 0 0 0.0 0 0 0 0 0 LOH.1\nevent name: LOH.1\n" + "".join(lines)


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))


def write_mesh(folder: Path, planes: Sequence[Sequence[float]]) -> None:
    """For xdecompose_mesh, which counts from 1."""
    counts = [len(along) - 1 for along in planes]
    bricks = [(i, j, k) for k in range(counts[2]) for j in range(counts[1]) for i in range(counts[0])]
    nodes: dict[tuple[int, int, int], int] = {}
    elements, pml = [], []
    faces: dict[str, list[list[int]]] = {side: [] for side in SIDES}
    for number, (i, j, k) in enumerate(bricks, 1):
        corners = {(x, y, z): nodes.setdefault((i + x, j + y, k + z), len(nodes) + 1) for x, y, z in CORNERS}
        elements.append([number, *corners.values()])
        damped = ""
        for side, (axis, end) in SIDES.items():
            if (i, j, k)[axis] == end * (counts[axis] - 1):
                a, b, c, d = (corners[corner] for corner in sorted(CORNERS) if corner[axis] == end)
                faces[side].append([number, a, b, d, c])
                damped += "" if side == "top" else "xyz"[axis]
        if damped:
            pml.append([number, PML_REGIONS[damped]])
    counted: Mapping[str, Sequence[Sequence[float]]] = {
        "nodes_coords_file": [(n, planes[0][i], planes[1][j], planes[2][k]) for (i, j, k), n in nodes.items()],
        "mesh_file": elements,
        "absorbing_cpml_file": pml,
        "free_or_absorbing_surface_file_zmax": faces.pop("top"),
        **{f"absorbing_surface_file_{side}": rows for side, rows in faces.items()},
    }
    for name, rows in counted.items():
        write_rows(folder / name, [[len(rows)], *rows])
    write_rows(folder / "materials_file", enumerate((1 if planes[2][k] >= -THICKNESS else 2 for _, _, k in bricks), 1))
    elastic, no_losses = 2, "9999 9999 0"
    write_rows(
        folder / "nummaterial_velocity_file",
        ((elastic, number, m.rho, m.vp, m.vs, no_losses) for number, m in enumerate((LAYER, HALF_SPACE), 1)),
    )


def record(folder: Path, name: str) -> Record:
    x, y, z = (np.loadtxt(next(folder.glob(f"LO.{name}.?X{axis}.semv"))) for axis in "XYZ")
    return np.column_stack([x, y[:, 1], z[:, 1]])


@dataclass(frozen=True)
class Bricks:
    """The bottom PML must lie in the lower half of the grid, since SPECFEM3D tells it from a top one by that."""

    x: tuple[float, ...]  # The planes between them, from low to high.
    y: tuple[float, ...]
    z: tuple[float, ...]
    dt: float
    pml_frequency: float

    def steps(self, sigma: float) -> int:
        return math.ceil((2 * HALF_DURATION * sigma + problem.duration(sigma)) / self.dt) + 1

    def write(self, sigma: float, folder: Path) -> None:
        for name in ("DATA", "OUTPUT_FILES", "mesh", "databases"):
            (folder / name).mkdir()
        write_mesh(folder / "mesh", (self.x, self.y, self.z))
        (folder / "DATA/Par_file").write_text(parameters(self.dt, self.steps(sigma), self.pml_frequency))
        (folder / "DATA/CMTSOLUTION").write_text(source(sigma))
        write_rows(folder / "DATA/STATIONS", ((name, "LO", 0, x, 0, 0) for name, x in DISTANCES.items()))

    def solve(self, programs: Path, sigma: float, folder: Path) -> Solution:
        self.write(sigma, folder)
        output = folder / "OUTPUT_FILES"
        seconds = run(find(programs, "xdecompose_mesh"), 1, "mesh", "databases", folder=folder).cpu_seconds
        seconds += run(find(programs, "xgenerate_databases"), folder=folder).cpu_seconds
        if not re.search(rf"NGLLX = +{POINTS}\b", (output / "output_generate_databases.txt").read_text()):
            raise Failure(f"the set-ups are for NGLLX = {POINTS}; set that in SPECFEM3D's constants.h, and build again")
        seconds += run(find(programs, "xspecfem3D"), folder=folder, settings=HUGE_PAGES).cpu_seconds
        records = {name: record(output, name) for name in DISTANCES}
        count = math.prod(len(planes) - 1 for planes in (self.x, self.y, self.z))
        return Solution(f"{count:,} elements", self.steps(sigma), seconds, records)
