"""The sum of the gradients over the events of a file."""

import shutil
import xml.etree.ElementTree as xml
from pathlib import Path

import h5py
import numpy as np
from running import read, run, summary, write_cells

shutil.copy(Path(__file__).with_name("pit.yaml"), ".")
EVENTS = {"one": (-630, 170, 1.26), "two": (420, -310, 0.8), "a&b": (-50, 440, 1.5)}
FOLDERS = ["one", "two", "a_b"]
EACH = {"sources": [{"file": "swarm.cmt", "event": "each", "coordinates": "metres", "depth_below": "zero"}]}
OWN = {"weight": 30, "windows": [[0.4, 1.2]]}
KEYS = {"motion": "displacement", "smoothing": 600, "windows": [[0, 1.5]]}
SUM = EACH | {"adjoint": KEYS | {"events": {"two": OWN}}}


def record(number, name, x, y, depth):
    tensor = zip(["Mrr", "Mtt", "Mpp", "Mrt", "Mrp", "Mtp"], np.roll([1, -2, 1, 3, 0.5, -1], number), strict=True)
    return (
        f" PDE 2020 01 0{number + 1} 00 00 00.00 {y} {x} {depth} 2.0 2.0 PIT\nevent name: {name}\ntime shift: 0.5\n"
        f"half duration: 0.25\nlatitude: {y}\nlongitude: {x}\ndepth: {depth}\n"
    ) + "".join(f"{key}: {value}e19\n" for key, value in tensor)


def adjoint(folder, settings, *words, data="truth", **more):
    return run("adjoint", "pit.yaml", "--data", data, "-o", folder, *words, settings=settings, **more)


def misfit(folder):
    with h5py.File(f"{folder}/gradient.h5") as file:
        return file.attrs["misfit"]


def the_sum_is_that_of_single_runs():
    for group in ("cells", "smoothed"):
        parts = [read(f"base/events/{folder}/gradient.h5", group) for folder in FOLDERS]
        for name, values in read("base/gradient.h5", group).items():
            expected = parts[0][name] if name in ("center", "volume") else sum(part[name] for part in parts)
            assert np.array_equal(values, expected) and np.abs(values).max() > 0, name
    rows = np.genfromtxt("base/misfits.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")
    assert list(rows["name"]) == list(EVENTS) and sum(rows["misfit"]) == misfit("base")
    assert read("base/events/two/gradient.h5", "sources")["position"].all()
    adjoint("alone", EACH | {"sources.0.event": "two", "adjoint": KEYS | OWN}, data="truth/events/two")
    assert summary("alone")["misfit"] == rows["misfit"][1]
    adjoint("light", EACH | {"sources.0.event": "two", "adjoint": KEYS | OWN | {"weight": 1}}, data="truth/events/two")
    assert abs(30 * summary("light")["misfit"] / rows["misfit"][1] - 1) < 1e-14
    for item in xml.parse("base/gradient.xdmf").iter("DataItem"):
        name, dataset = item.text.split(":")
        with h5py.File(f"base/{name}") as file:
            assert file[dataset].shape == tuple(map(int, item.get("Dimensions").split())) and file[dataset][()].any()


def it_passes_a_taylor_test():
    """The step is along the smoothed gradient, and must lower the misfit."""
    cells = read("base/events/one/as_run/model.h5", "cells")
    step = -read("base/gradient.h5", "smoothed")["vs"] / cells["volume"]
    step *= 1000 / np.abs(step).max()
    slope, remainders = read("base/gradient.h5", "cells")["vs"] @ step, []
    for h in (1e-3, 1e-4):
        changed = write_cells("changed.h5", cells | {"vs": cells["vs"] + h * step})
        adjoint("step", SUM | {"materials": changed, "time_stepping.reuse": "base"})
        remainders.append(abs(misfit("step") - misfit("base") - h * slope))
    order = np.log10(remainders[0] / remainders[1])
    print(f"Taylor test of the sum: order {order:.3f}")
    assert slope < 0 and abs(order - 2) < 0.05
    for folder in FOLDERS:
        assert f"base/events/{folder}" in Path("step/events", folder, "as_run/config.yaml").read_text()


def expect_same_bits(folder):
    for name in ("gradient.h5", "gradient.xdmf", "misfits.csv"):
        assert Path(folder, name).read_bytes() == Path("base", name).read_bytes(), name


def groups_and_restarts_give_the_same_bits():
    adjoint("grouped", SUM, "--groups", "2", ranks=3)
    expect_same_bits("grouped")
    for folder in FOLDERS[:2]:
        shutil.copytree(f"truth/events/{folder}/receivers", f"records/{folder}")
    assert "has no folder 'a_b'" in adjoint("resumed", SUM, data="records", status=2)
    assert "no event has this folder" in adjoint("resumed", SUM | {"adjoint.events.six.weight": 2}, status=2)
    assert not Path("resumed").exists()
    Path("records/a_b").mkdir()
    assert "1 of 3 events are unfinished" in adjoint("resumed", SUM, data="records", status=1)
    assert not Path("resumed/gradient.h5").exists()
    shutil.copytree("truth/events/a_b/receivers", "records/a_b", dirs_exist_ok=True)
    assert "2 are finished" in adjoint("resumed", SUM, "--restart", data="records")
    expect_same_bits("resumed")


Path("swarm.cmt").write_text("".join(record(i, name, *at) for i, (name, at) in enumerate(EVENTS.items())))
run("pit.yaml", "-o", "truth", settings=EACH | {"materials.0.vs": 1700})
adjoint("base", SUM)
the_sum_is_that_of_single_runs()
it_passes_a_taylor_test()
groups_and_restarts_give_the_same_bits()
