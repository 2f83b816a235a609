"""Files as users have them, against the same model in a plain spelling.

Each folder of cases/ has odd.yaml and clean.yaml, and `expect` says what odd.yaml must do:

    same                  give clean's velocities or misfit, to 1e-5 or to the number after `within` on a second line
    refuse WORD           end with exit 2 and a message that matches the regular expression WORD
    same-or-refuse WORD   do either
    warn WORD             do either, or run with such a warning

A folder with data in odd/ and clean/ is an adjoint run. Arguments choose cases by the start of their names.
Boxes are bare, to save time, unless LONG_RUNS is set.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
from running import attempt, in_parallel, misfit, summary, velocities

CASES = Path(os.environ["SOURCE_DIR"], "tests/inputs/cases")


def attempt_side(folder, side):
    adjoint = (folder / "odd").is_dir() and (folder / "clean").is_dir()
    start = ["adjoint", f"{side}.yaml", "--data", side] if adjoint else [f"{side}.yaml"]
    if "box" in (folder / f"{side}.yaml").read_text() and "LONG_RUNS" not in os.environ:
        start += ["--set", "mesh.box.padding=false"]
    done = attempt(*start, "--output", f"out-{side}", cwd=folder)
    if done.returncode != 0:
        return done, None
    out = folder / f"out-{side}"
    return done, np.array([summary(out)["misfit"]]) if adjoint else velocities(out)


def fault_of(case):
    """None if the case has its right outcome."""
    folder = Path(shutil.copytree(case, case.name))
    first, *more = (folder / "expect").read_text().splitlines()
    expected, _, word = first.partition(" ")
    odd, found = attempt_side(folder, "odd")
    named = re.search(word, odd.stderr, re.IGNORECASE)
    if odd.returncode != 0:
        return None if odd.returncode == 2 and expected != "same" and named else odd.stderr
    if expected == "refuse":
        return "it ran"
    if expected == "warn" and named:
        return None
    clean, wanted = attempt_side(folder, "clean")
    if clean.returncode != 0:
        return clean.stderr
    off = misfit(found, wanted) if found.shape == wanted.shape else np.inf
    return None if off <= (float(more[0].split()[1]) if more else 1e-5) else f"{off:.3g} from clean"


chosen = sorted(case for case in CASES.iterdir() if case.name.startswith(tuple(sys.argv[1:]) or ""))
assert chosen
faults = in_parallel(fault_of, chosen)
for case, fault in zip(chosen, faults, strict=True):
    print(f"{case.name}: {fault.strip() if fault else 'right'}")
assert not any(faults)
