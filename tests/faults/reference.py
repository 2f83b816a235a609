"""The four cases of ../shared/reference that have a fault or a sea surface, against SeisSol's answers."""

import os
import sys
from pathlib import Path

import numpy as np
from running import read, run

CASES = Path(os.environ["SHARED_DIR"]) / "reference"
if not (CASES / "slip-weakening").is_dir():
    print(f"skipped: there is no {CASES}")
    sys.exit(77)

# The parts of a vector or a tensor count together.
GROUPS = {
    "stress": ["sxx", "syy", "szz", "sxy", "syz", "sxz"],
    "velocity": ["vx", "vy", "vz"],
    "slip": ["slip_strike", "slip_dip"],
    "rate": ["rate_strike", "rate_dip"],
    "strain": ["exx", "eyy", "ezz", "exy", "eyz", "exz"],
    "place": ["x", "y", "z"],
}
TOLERANCES = {"peak_rate": 1e-4, "rupture_time": 1e-3}


def differences(found_file, expected_file):
    found, expected = read(found_file), read(expected_file)
    groups = {}
    for name in expected.dtype.names:
        groups.setdefault(next((key for key, names in GROUPS.items() if name in names), name), []).append(name)
    assert len(expected) <= len(found) <= len(expected) + 1, found_file
    for group, names in groups.items():
        ours, theirs = (np.array([table[name][: len(expected)] for name in names]) for table in (found, expected))
        assert (np.isinf(ours) == np.isinf(theirs)).all(), (found_file, group)
        known = np.isfinite(theirs)
        yield group, np.linalg.norm(ours[known] - theirs[known]) / np.linalg.norm(theirs[known])


def check_global_steps(case, folder, extra):
    expected = CASES / case / "expected"
    worst = 0
    for file in sorted(expected.rglob("*.csv")):
        if file.parent.name == "rate_2":
            continue
        for group, difference in differences(folder / file.relative_to(expected), file):
            assert difference <= TOLERANCES.get(group, 1e-6) + extra, (file, group, difference)
            worst = max(worst, 0 if group in TOLERANCES else difference)
    print(f"{folder}: {worst:.1e}")


def check_local_steps(case, folder):
    expected = CASES / case / "expected"
    worst = 0
    for file in sorted((expected / "receivers").glob("*.csv")):
        allowed = dict(differences(expected / "rate_2" / file.name, file))
        for group, difference in differences(folder / "receivers" / file.name, file):
            assert difference <= max(2 * allowed[group], 1e-2), (file, group, difference)
        worst = max(
            worst, *dict(differences(folder / "receivers" / file.name, expected / "rate_2" / file.name)).values()
        )
    print(f"{folder}: {worst:.1e} from SeisSol's own local steps")


for case in sys.argv[1:]:
    config = CASES / case / "config.yaml"
    assert any((CASES / case / "expected" / "receivers").glob("*.csv")), case
    check_global_steps(case, run(config, case), 0)
    check_local_steps(case, run(config, f"{case}-local", "time_stepping.rate=2", ranks=2))
