"""What the examples share: their options, starting seissolc, and reading what it writes."""

import argparse
import json
import shlex
import subprocess
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Settings = dict[str, object]


def assignments_of(settings: Settings) -> list[str]:
    return [f"{key}={json.dumps(value, default=str)}" for key, value in settings.items()]


class Driver:
    """Runs box.yaml, each time into a subfolder of one folder."""

    def __init__(self, description: str | None, settings: Settings | None = None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("folder", type=Path, help="where the runs go")
        parser.add_argument("--command", default="seissolc", help='how to start it, as "mpirun -n 4 seissolc"')
        parser.add_argument("--set", action="append", default=[], metavar="KEY.PATH=VALUE", help="for every run")
        given = parser.parse_args()
        self.folder: Path = given.folder.resolve()  # seissolc takes a relative path in a key from the config's folder.
        self.command = shlex.split(given.command)
        self.assignments: list[str] = assignments_of(settings or {}) + given.set

    def run(self, name: str, settings: Settings, *adjoint: str | Path) -> Path:
        """A forward run, or an adjoint one if it gets that command's options. Returns the folder of its results."""
        config, results = str(Path(__file__).with_name("box.yaml")), self.folder / name
        words = ["adjoint", config, *map(str, adjoint)] if adjoint else [config]
        for assignment in self.assignments + assignments_of(settings):
            words += ["--set", assignment]
        done = subprocess.run([*self.command, *words, "--output", str(results)], stderr=subprocess.PIPE, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return results


def misfit_of(results: Path) -> float:
    return float(json.loads((results / "summary.json").read_text())["misfit"])


def read(path: Path, dataset: str) -> Array:
    with h5py.File(path) as file:
        return np.array(file[dataset], dtype=np.float64)
