"""Bad data, keys and files of cells get one message and exit 2, and nothing is written or moved."""

import shutil
from pathlib import Path

import h5py
import numpy as np
from running import adjoint, forward, read, run, summary, write_cells


def refused(phrase, *words, **more):
    messages = run(*words, "-o", "never", status=2, **more)
    assert phrase in messages and messages.count("seissolc: error") == 1, messages
    assert not Path("never").exists()


def refused_adjoint(phrase, settings=None, data="first/receivers", **more):
    refused(phrase, "adjoint", "bay.yaml", "--data", data, settings=settings, **more)


def copy_of(pattern, without=""):
    shutil.rmtree("data", ignore_errors=True)
    Path("data").mkdir()
    for path in set(Path("first/receivers").glob(pattern)) - set(Path("first/receivers").glob(without or "none")):
        shutil.copy(path, "data")
    return "data"


def keys_and_options():
    refused("give either --data", "adjoint", "bay.yaml")
    refused("go with `seissolc adjoint", "bay.yaml", "--data", "first")
    refused("leave out --restart", "adjoint", "bay.yaml", "--data", "first", "--restart")
    refused_adjoint("--set precision=double", {"precision": "single"})
    refused_adjoint("needs `receivers`", {"receivers": None})
    refused_adjoint("Nyquist", {"adjoint.band": [1, 25]})
    refused_adjoint("starts after end_time", {"adjoint.windows": [[2, 3]]})
    refused_adjoint("two tapers", {"adjoint": {"taper": 0.3, "stations": {"east": {"windows": [[1, 1.5]]}}}})
    refused_adjoint("adjoint.stations.west: no receiver", {"adjoint.stations.west.weight": 2}, ranks=2)
    refused_adjoint("raise adjoint.memory_gb, or use more ranks", {"adjoint.memory_gb": 1e-6})


def data():
    refused_adjoint("nowhere: cannot open", data="nowhere")
    refused_adjoint("no data for station 'deep'", data=copy_of("*.csv", "deep.*"), ranks=3)
    assert "station 'deep' has no data" in adjoint("part", "data", {"adjoint.missing": "skip"}, ranks=2)
    assert "no data" not in adjoint("part", "data", {"adjoint.stations.deep.weight": 0})
    assert Path("part/previous/1/gradient.h5").read_bytes() == Path("part/gradient.h5").read_bytes()
    refused_adjoint("no vy for station 'east'", data=copy_of("*.sac", "east.vy.sac"))
    shutil.copy("data/east.vx.sac", "data/east.vy.sac")
    refused_adjoint("much the same component", data="data")
    Path(copy_of("*.csv"), "north.csv").write_text("t,vx,vy,vz\n7,0,0,0\n8,0,0,0\n")
    refused_adjoint("north.csv lasts from t = 7 to 8 s", data="data")
    assert "lies where results go" in adjoint("first", "first/receivers", status=2)
    checked = run("adjoint", "bay.yaml", "--data", "first", "-o", "never", "--check")
    assert "12 trace(s) at 4 stations" in checked and "runs forwards" in checked and not Path("never").exists()


def cells_and_steps():
    cells = read("first/as_run/model.h5", "cells")

    def changed(**columns):
        kept = {name: values for name, values in (cells | columns).items() if values is not None}
        return {"materials": write_cells("cells.h5", kept), "time_stepping.reuse": "first"}

    forward("faster", changed(vp=(1.099 * cells["vp"]).astype(">f4")))
    forward("slower", changed(vp=cells["vp"] / 3, vs=cells["vs"] / 3) | {"output.model": True}, ranks=2)
    assert summary("faster")["clusters"] == summary("slower")["clusters"] == summary("first")["clusters"]
    assert (read("slower/as_run/model.h5", "cells")["cluster"] == cells["cluster"]).all()
    last = len(cells["vp"]) - 1
    one = np.arange(last + 1) == last
    place = f"cell {last}, at ({', '.join(f'{x:.10g}' for x in cells['center'][last])})"
    refused(f"{place}: vs is nan", "bay.yaml", settings=changed(vs=np.where(one, np.nan, cells["vs"])), ranks=2)
    refused(f"{place}, has vp", "bay.yaml", settings=changed(vp=np.where(one, 3, 1) * cells["vp"]), ranks=2)
    refused("more of time_stepping.headroom", "bay.yaml", settings=changed(vp=1.5 * cells["vp"]))
    refused("km/s", "bay.yaml", settings=changed(vp=cells["vp"] / 1e3, vs=cells["vs"] / 1e3))
    refused("no dataset cells/rho", "bay.yaml", settings=changed(rho=None))
    refused(f"has {last} rows", "bay.yaml", settings=changed(vs=cells["vs"][1:]))
    refused("for another mesh", "bay.yaml", settings=changed(center=cells["center"][::-1]))
    refused("cannot be read as HDF5", "bay.yaml", settings={"materials": "bay.yaml"})
    refused("with '- ' before each item", "bay.yaml", settings={"materials": {"group": 1, "rho": 2000}})
    with h5py.File(shutil.copy("first/as_run/model.h5", "steps.h5"), "r+") as file:
        file["cells/cluster"][...] = np.where(cells["cluster"] == 1, 0, cells["cluster"])
    refused("over one cluster from a neighbour", "bay.yaml", settings={"time_stepping.reuse": "steps.h5"})
    refused("output.model=true", "bay.yaml", settings={"time_stepping.reuse": "faster"})


forward("first", {"output.model": True})
keys_and_options()
data()
cells_and_steps()
