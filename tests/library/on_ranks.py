"""One script, alone and on two ranks, with the other users of HDF5 and MPI imported before the package or after it."""

import importlib
import os
import shlex
import subprocess
import sys
import warnings

OTHERS = ["h5py", "netCDF4", "mpi4py.MPI"]


def script(name, first):
    for module in OTHERS if first == "others" else []:
        importlib.import_module(module)
    import numpy as np
    import seissolc as sc
    from cases import INVENTORY, TINY, event_at, raises

    sim = sc.Simulation(TINY, receivers=INVENTORY)
    with raises(sc.InputError, "materials.0"):
        sim.set({"materials.0.vs": 9000}).run(output=name)
    with sim.start(event_at(1100, m_tp=1e13), output=name) as live:
        live.advance(1)
        seen = {
            "cells": live["velocity"][::3],
            "points": live.at([[0, 0, 0], [500, -500, -1000]]),
            "rank": live["rank"][:],
        }
        run = live.finish()
    h5py, netcdf, mpi = map(importlib.import_module, OTHERS)
    with h5py.File(run.folder / "maps.h5") as one, netcdf.Dataset(run.folder / "maps.h5") as other:
        assert np.array_equal(one["peak_velocity"], other["peak_velocity"][:])
    seen["gradient"] = sim.set({"materials.0.vs": 1900}).gradient(
        None, sc.Simulation(TINY, receivers=INVENTORY).run(output=f"{name}_plain").stream(), output=f"{name}_adjoint"
    )[1]["vs"]
    np.savez(f"{name}_{mpi.COMM_WORLD.rank}.npz", **seen)


def raise_on_one_rank():
    """All ranks catch what the package's calls raise on one. The last exception is one rank's own, and ends the job."""
    import seissolc as sc
    from cases import TINY, raises

    class UnpicklableError(Exception):
        pass

    def misfit(synthetic, observed):
        raise UnpicklableError("no fit")

    sim = sc.Simulation(TINY).set({"output.seismograms.formats": ["hdf5"]})
    with warnings.catch_warnings(), raises(sc.InputWarning, "end_time"):
        warnings.simplefilter("error", sc.InputWarning)
        sim.set(end_time=1).check()
    with raises(Exception, "no fit"):
        sim.gradient(None, None, misfit, output="unfit")
    with raises(ValueError, "of all"), sim.start(output="left") as live:
        raise ValueError("of all")
    with sim.start(output="left") as live:
        live.advance(1)
        if sim.rank == 1:
            raise ValueError("of rank 1 alone")
        live.finish()


def main():
    import numpy as np
    from cases import TINY, command, same_bits

    script("one", "package")
    on_two = [*shlex.split(os.environ["MPIRUN"]), "2", sys.executable, "-m", "mpi4py", __file__]
    subprocess.run([*on_two, "two", "others"], check=True, env=launch)
    ended = subprocess.run([*on_two, "raise"], env=launch, capture_output=True, text=True)
    assert ended.returncode != 0 and "ValueError: of rank 1 alone" in ended.stderr, ended.stderr
    (stations,) = (entry.path for entry in os.scandir("two_plain/inputs"))
    assert (
        command(
            TINY,
            "-o",
            "command",
            "--set",
            "receivers.points=null",
            "--set",
            f"receivers.file={os.path.abspath(stations)}",
        ).returncode
        == 0
    )
    assert same_bits("command", "one_plain") and same_bits("command", "two_plain") and same_bits("one", "two")
    one, *two = (np.load(f"{name}.npz") for name in ("one_0", "two_0", "two_1"))
    for own in two:
        assert set(own["rank"]) == {0, 1}
        assert all(np.array_equal(own[name], one[name]) and own[name].any() for name in ("cells", "points", "gradient"))


launch = dict(os.environ)  # As it is before MPI starts in this process.
if sys.argv[1:] == ["raise"]:
    raise_on_one_rank()
else:
    script(*sys.argv[1:]) if len(sys.argv) > 1 else main()
