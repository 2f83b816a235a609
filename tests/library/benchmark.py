"""bench/features at a tiny scale. Its rows are checked, and its times are not."""

import os
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

BENCH = Path(os.environ["SOURCE_DIR"], "bench")
sys.path.append(str(BENCH))

from measure.features import table, usual  # noqa: E402
from measure.features.feature import Feature, Job, Trial  # noqa: E402
from measure.features.interfaces import INTERFACES, perform  # noqa: E402
from measure.features.start import TINY  # noqa: E402


def features(*words):
    return subprocess.run([sys.executable, BENCH / "features", *words], capture_output=True, text=True, check=False)


def each_interface_does_the_same_job():
    job = Job(TINY, {"projection": None, "receivers.points.east": [900, 0, 0]})
    for name, interface in INTERFACES.items():
        perform(job, Path(name).absolute(), interface)
        assert "900" in Path(name, "as_run/stations.csv").read_text()
        assert Path(name, "receivers/east.csv").read_bytes() == Path("command/receivers/east.csv").read_bytes()


def a_feature_has_a_row_for_each_size():
    def prepare(_, size):
        sizes.append(size)
        return Trial(Job(TINY, {"projection": None, "end_time": size / 10}))

    sizes = []
    options = Namespace(scale=0.5, through=["command"], repeats=1, stepping=7.0)
    own = list(table.rows(Feature("Steps", 8, "tenths", prepare, adds_to_stepping=True), options))
    assert sizes == [4, 40] and [row[:2] for row in own] == [["Steps", "4 tenths"], ["Steps", "40 tenths"]]
    assert all(row[3].endswith(" own") and row[4].endswith("%") and float(row[6]) > 1 for row in own), own
    assert own[0][5] == ""


def the_parts_of_a_run_are_all_named():
    timed = usual.time_job(Job(TINY))
    assert set(timed.parts) == {"stepping", *usual.PARTS}
    assert len(usual.row("tiny", timed)) == len(usual.HEADS)


def the_command_prints_what_is_chosen():
    done = features("--only", "version|no map", "--stepping", "7")
    assert done.returncode == 0, done.stderr
    heads, _, version, tiny = ([c.strip() for c in line.split("|")[1:-1]] for line in done.stdout.splitlines()[2:6])
    assert heads == ["Feature", "Size", "command", "C", "Python", "Stepping", "Share", "Growth", "Peak MB"]
    assert [cell != "" for cell in version[2:5]] == [True, False, False] and all(tiny[2:5])
    assert tiny[5] == "7.000 usual"
    done = features("--only", "nothing of the kind")
    assert done.returncode == 1 and "no group or feature matches" in done.stderr


if shutil.which("time") is None:
    print("skipped: there is no GNU time")
    sys.exit(77)
each_interface_does_the_same_job()
a_feature_has_a_row_for_each_size()
the_parts_of_a_run_are_all_named()
the_command_prints_what_is_chosen()
