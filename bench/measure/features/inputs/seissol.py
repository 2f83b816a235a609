"""The import of a SeisSol set-up."""

import math
from pathlib import Path

from measure.features.feature import Command, Feature, Trial
from measure.features.inputs.materials import lua_map
from measure.features.inputs.meshes import puml
from measure.features.inputs.site import write_lines
from measure.features.inputs.sources import rupture
from measure.features.inputs.stations import seissol
from measure.programs import SEISSOLC

SAMPLES = 100


def write_sources(path: Path, count: int) -> None:
    """SeisSol's type 50."""
    _, _, subfaults = rupture(count)
    write_lines(
        path,
        ["Seismic Moment Tensor", "0 0 1", "0 0 0", "1 0 0", "Number of subfaults", str(len(subfaults))],
        ["x y z strike dip rake area Onset time"],
        (f"{s.x:.2f} {s.y:.2f} {-s.depth:.2f} 1.571 0.785 -1.396 1e6 {s.start:.4f}" for s in subfaults),
        ["source time function", f"0.02 {SAMPLES}", "samples"],
        (f"{3e10 * s.slip * math.sin(math.pi * i / SAMPLES) ** 2:.6e}" for s in subfaults for i in range(SAMPLES)),
    )


def set_up(folder: Path, cells: int) -> Trial:
    """With a subfault for each 20 cells, and a receiver for each 100."""
    write_sources(folder / "source.dat", cells // 20)
    write_lines(folder / "receivers.dat", seissol(cells // 100))
    groups = {
        "Equations": f"MaterialFileName = '{lua_map(folder, 0)['easi']}'",
        "MeshNml": f"MeshFile = '{puml(folder, cells)}' MeshGenerator = 'PUML'",
        "SourceType": "Type = 50 FileName = 'source.dat'",
        "Output": "RFileName = 'receivers.dat' pickdt = 0.01",
        "AbortCriteria": "EndTime = 20",
    }
    parameters = write_lines(folder / "parameters.par", (f"&{name}\n{values}\n/" for name, values in groups.items()))
    return Trial(Command((SEISSOLC, "import", parameters, "-o", "imported.yaml")))


FEATURES = [Feature("Import of a SeisSol set-up", 10_000, "cells", set_up)]
