"""Runs the commands of docs/catalogues.md, on a coarser mesh than the example's."""

import math
import os
import re
import shutil
import subprocess
from pathlib import Path

from studying import index

SOURCE = Path(os.environ["SOURCE_DIR"])
shutil.copytree(SOURCE / "configs/swarm", "configs/swarm")
example = (SOURCE / "configs/swarm.yaml").read_text()
coarse = re.sub(r"(top: -?\d+)}", r"\1, size: 1500}", example).replace("order: 4", "order: 3")
Path("configs/swarm.yaml").write_text(coarse.replace("    bottom:", "    padding: false\n    bottom:"))

blocks = re.findall(r"```sh\n(.*?)```", (SOURCE / "docs/catalogues.md").read_text(), re.DOTALL)
script = "".join(blocks).replace("mpirun -n", os.environ["MPIRUN"])
path = f"{Path(os.environ['SEISSOLC']).parent}:{os.environ['PATH']}"
subprocess.run(["bash", "-ec", script], check=True, timeout=250, env=os.environ | {"PATH": path})

assert [row["status"] for row in index("direct")] == ["done"] * 3
assert index("reciprocal") == index("direct")
assert Path("trial/receivers/NORTH.csv").exists()


def east_velocity(folder):
    return [float(row["vx"]) for row in index(f"{folder}/events/swarm_2/receivers", "NORTH.csv")]


# So coarse a mesh only tells one station from the other.
assert math.dist(east_velocity("reciprocal"), east_velocity("direct")) < 0.1 * math.hypot(*east_velocity("direct"))
