"""Starts the program as a user does, and compares folders of results."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

CONFIG = Path(__file__).with_name("everything.yaml")
PATIENCE = 200  # Seconds.


def launch(command):
    """In a session of its own. What a killed mpirun leaves behind stays in the test's directory."""
    scratch = {"OMPI_MCA_btl_vader_backing_directory": os.getcwd(), "OMPI_MCA_orte_tmpdir_base": os.getcwd()}
    return subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, env=os.environ | scratch
    )


def start(folder, *options, ranks=1, config=CONFIG):
    launcher = [*shlex.split(os.environ["MPIRUN"]), str(ranks)] if ranks > 1 else []
    return launch([*launcher, os.environ["SEISSOLC"], config, "--output", folder, *options])


def finish(process, status=0):
    messages = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == status, f"status {process.returncode}: {messages}"
    return messages


def settings(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def signal_all(process, number):
    """Ranks have their own process groups, but share the session of their launcher."""
    for pid in sorted((int(name) for name in os.listdir("/proc") if name.isdigit()), reverse=True):
        with contextlib.suppress(ProcessLookupError):
            if os.getsid(pid) == process.pid:
                os.kill(pid, number)


def kill(process):
    signal_all(process, signal.SIGKILL)
    finish(process, -signal.SIGKILL)


def wait_until(process, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, f"the run has ended early: {process.stderr.read()}"
        assert time.monotonic() < deadline
        time.sleep(0.002)


def time_reached(folder):
    with contextlib.suppress(FileNotFoundError, ValueError, IndexError):
        return float(Path(folder, "energy.csv").read_text().splitlines()[-1].split(",")[0])
    return -1


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def results(folder):
    """All files but those that tell how the run went."""
    histories = {"summary.json", "run.json", "config.yaml", "report.html", "checkpoint.h5"}
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {path for path in paths if path.name not in histories and path.parts[0] != "previous"}


def expect_same_results(folder, expected):
    names = results(expected)
    assert results(folder) == names, results(folder) ^ names
    assert {path.suffix for path in names} == {".csv", ".sac", ".wav", ".h5", ".xdmf", ".json"}
    assert {"maps.h5", "receivers.h5", "energy.csv", "volume", "surface"} <= {path.parts[0] for path in names}
    differing = [name for name in sorted(names) if (folder / name).read_bytes() != (expected / name).read_bytes()]
    assert not differing, differing
    for key in ("dt", "clusters", "cell_updates", "simulated_time", "samples"):
        assert summary(folder)[key] == summary(expected)[key], key
    return len(names)
