"""Earthquake and sound waves on tetrahedra, from ObsPy's events and inventories to its streams.

    import seissolc as sc
    run = sc.Simulation("quake.yaml", receivers=inventory).run(event)
    run.stream("velocity").plot()

The package hands its arguments to libseissolc, and reads what that writes. docs/python.md is its manual.
"""

from ._greens import Greens, MomentTensor
from ._grids import on_grid
from ._job import Check
from ._live import CellArray, LiveRun
from ._native import PREFIX, VERSION, Error, InputError, InputWarning
from ._results import Run, Runs, open
from ._simulation import Simulation

__version__ = VERSION
__all__ = [
    "PREFIX",
    "CellArray",
    "Check",
    "Error",
    "Greens",
    "InputError",
    "InputWarning",
    "LiveRun",
    "MomentTensor",
    "Run",
    "Runs",
    "Simulation",
    "on_grid",
    "open",
]
