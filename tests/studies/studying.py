"""What the tests of studies share: files of events, and the program."""

import csv
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "results"))
import launching

__all__ = ["event", "index", "launching", "run", "same_files", "write_config"]


def event(name, x, y, depth, tensor=(1, -2, 1, 3, -1, 2), half=0.5, shift=0.0, day=1):
    """A record of a CMTSOLUTION. The depth is in m."""
    head = f" PDE 2024 3 {day} 4 12 30.10 0 0 1 3 3 MADE UP\nevent name: {name}\ntime shift: {shift}\n"
    place = f"half duration: {half}\nlatitude: {y}\nlongitude: {x}\ndepth: {depth / 1000}\n"
    return (
        head
        + place
        + "".join(f"M{k}: {v}e20\n" for k, v in zip(["rr", "tt", "pp", "rt", "rp", "tp"], tensor, strict=True))
    )


def write_config(name, config):
    Path(name).write_text(json.dumps(config, ensure_ascii=False))
    return name


def run(folder, config, *options, ranks=1, status=0):
    return launching.finish(launching.start(folder, *options, ranks=ranks, config=config), status)


def index(folder, name="events.csv"):
    with Path(folder, name).open(newline="") as file:
        return list(csv.DictReader(file))


def same_files(folder, expected):
    """Compares all results but those that were set aside, and returns their number."""
    names, others = ({p for p in launching.results(f) if "previous" not in p.parts} for f in (expected, folder))
    assert names == others, names ^ others
    differing = [name for name in sorted(names) if (folder / name).read_bytes() != (expected / name).read_bytes()]
    assert not differing, differing
    return len(names)
