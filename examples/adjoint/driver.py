"""What the examples share: their options, and the simulation of box.yaml."""

import argparse
import os
import sys
import warnings
from pathlib import Path

import numpy as np
import seissolc as sc
import yaml
from numpy.typing import NDArray

Array = NDArray[np.float64]
Settings = dict[str, object]
COMPONENTS = ["xx", "yy", "zz", "xy", "yz", "xz"]


def set_up(description: str | None, settings: Settings | None = None) -> tuple[sc.Simulation, Path]:
    """The simulation, and the folder for its runs. Under mpirun only rank 0 prints."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="where the runs go")
    parser.add_argument("--set", action="append", default=[], metavar="KEY.PATH=VALUE", help="for every run")
    given = parser.parse_args()
    changes = {key: yaml.safe_load(value) for key, _, value in (text.partition("=") for text in given.set)}
    sim = sc.Simulation(Path(__file__).with_name("box.yaml")).set(settings).set(changes)
    warnings.simplefilter("once", sc.InputWarning)
    if sim.rank > 0:
        sys.stdout = open(os.devnull, "w")
    return sim, given.folder
