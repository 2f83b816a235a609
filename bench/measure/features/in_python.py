"""usage: python -m measure.features.in_python FILE

Makes the PythonCall that is pickled in the file, and prints its wall and CPU seconds.
"""

import importlib
import pickle
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

from measure.features.feature import Job


def job_call(job: Job, results: Path) -> Callable[[], object]:
    import seissolc as sc

    if job.call == "gradient":  # It returns a Dataset. Imports have rows of their own.
        importlib.import_module("xarray")
    simulation = sc.Simulation(job.config).set(job.keys)
    calls: dict[str, Callable[[], object]] = {
        "run": lambda: simulation.run(output=results),
        "restart": lambda: simulation.run(output=results, restart=True),
        "check": simulation.check,
        "run_each": lambda: simulation.run_each(output=results),
        "gradient": lambda: simulation.gradient(None, job.data, output=results),
        "make_greens": lambda: simulation.make_greens(output=results),
        "from_greens": lambda: simulation.open_greens(str(job.data)).run(None, results),
    }
    return calls[job.call]


def _cpu_seconds() -> float:
    """With those of child processes, such as a compiler."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def main() -> None:
    work = pickle.loads(Path(sys.argv[1]).read_bytes())
    call = work.prepare(*work.arguments)
    wall, cpu = time.perf_counter(), _cpu_seconds()
    call()
    print(time.perf_counter() - wall, _cpu_seconds() - cpu)


if __name__ == "__main__":
    main()
