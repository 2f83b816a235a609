"""usage: reciprocity.py SEISSOLC FOLDER

Times 100 events at 3 stations in the model of configs/swarm.yaml, by reciprocity and directly, in CPU seconds of one
thread. Only the first 5 events are run directly, on the mesh of all 100, and their time is multiplied by 20.
"""

import math
import os
import random
import resource
import subprocess
import sys
from pathlib import Path

EVENTS, TIMED = 100, 5
CONFIG = Path(__file__).parents[1] / "configs/swarm.yaml"


def write_events(path: Path) -> None:
    draw = random.Random(1)
    with path.open("w") as file:
        for number in range(EVENTS):
            file.write(f" PDE 2024 3 1 4 {number // 60} {number % 60} 0 0 1 3 3 MADE UP\nevent name: e{number + 1}\n")
            file.write(f"time shift: {draw.uniform(0, 0.4)}\nhalf duration: {draw.uniform(1.5, 1.7)}\n")
            file.write(f"latitude: {draw.uniform(60.19, 60.21)}\nlongitude: {draw.uniform(24.82, 24.86)}\n")
            file.write(f"depth: {draw.uniform(1.5, 3.5)}\n")
            file.writelines(f"M{name}: {draw.gauss(0, 1e21)}\n" for name in ("rr", "tt", "pp", "rt", "rp", "tp"))


def seconds_of(command: list[str], finishing: float = math.inf) -> float:
    """Ends the command once it has finished so many events."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        for line in process.stderr or []:
            finishing -= line.startswith("finished")
            if finishing == 0:
                process.kill()
    if process.returncode != 0 and finishing > 0:
        sys.exit(f"this has failed: {' '.join(command)}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def velocities(path: Path) -> list[float]:
    return [float(value) for row in path.read_text().splitlines()[1:] for value in row.split(",")[1:4]]


def main() -> None:
    program, folder = sys.argv[1], Path(sys.argv[2]).resolve()
    folder.mkdir()
    write_events(folder / "events.cmt")
    case = [str(CONFIG), "--set", f"sources.0.file={folder}/events.cmt"]
    case += ["--set", "receivers.points.SOUTH={x: -300, y: -2400, depth: 0}", "--output"]
    making = seconds_of([program, "greens", *case, f"{folder}/greens"])
    using = seconds_of([program, *case, f"{folder}/reciprocal", "--greens", f"{folder}/greens"])
    direct = seconds_of([program, *case, f"{folder}/direct"], TIMED) * EVENTS / TIMED
    print(f"Green's functions {making:.1f} s, seismograms {using:.2f} s, directly {direct:.0f} s")
    print(f"{direct / (making + using):.1f} times sooner")
    misfits = []
    for number in range(TIMED):
        for path in (folder / f"direct/events/e{number + 1}/receivers").iterdir():
            wanted, found = velocities(path), velocities(folder / "reciprocal" / path.relative_to(folder / "direct"))
            misfits.append(100 * math.dist(wanted, found) / math.hypot(*wanted))
    print(f"{len(misfits)} velocity records differ by {min(misfits):.2f} to {max(misfits):.2f}%")


if __name__ == "__main__":
    main()
