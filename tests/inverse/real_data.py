"""Misfits of displacement and travel time, the gradients by a source's place and time, and smoothing."""

import shutil
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
from running import read, run, summary
from scipy.interpolate import CubicSpline

shutil.copy(Path(__file__).with_name("pit.yaml"), ".")
PLACES = np.array([[-630.0, 170, -1260], [-210, -340, -120]])
MOVES = np.array([[300.0, -200, 400], [-100, 500, 200]])
STATIONS = ["east", "deep", "hydro"]
TRUTH = {"materials.0.vs": 1700, "sources.0.position": [-500, 100, -1200], "sources.0.moment_tensor.xy": 2e12}
DISPLACEMENT = {"adjoint": {"motion": "displacement", "band": [0.3, 3], "taper": 0.1}}
TIMES = {"adjoint": {"misfit": "travel_time", "band": [0.3, 3], "taper": 0.1, "windows": [[0.3, 1.2], [0.9, 1.55]]}}


def adjoint(folder, settings, data="truth", **more):
    return run("adjoint", "pit.yaml", "--data", data, "-o", folder, settings=settings, **more)


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")


def moved(h):
    return {f"sources.{i}.position": list(place) for i, place in enumerate(PLACES + h * MOVES)}


def delayed(h):
    return {
        "sources.0.time_function.gaussian.center": 0.5 + h / 5,
        "sources.1.time_function.ricker.center": 0.7 - h / 2,
    }


def expect_second_order(name, base, settings, changed, slope):
    remainders = []
    for h in (1e-4, 1e-5):
        adjoint("step", settings | {"time_stepping.reuse": base} | changed(h))
        remainders.append(abs(summary("step")["misfit"] - summary(base)["misfit"] - h * slope))
    order = np.log10(remainders[0] / remainders[1])
    print(f"Taylor test of {name}: order {order:.3f}")
    assert abs(order - 2) < 0.05


def slope_by_place(folder):
    return np.sum(read(f"{folder}/gradient.h5", "sources")["position"][:2] * MOVES)


def place_and_time_have_their_gradients():
    assert len(summary("base")["clusters"]) > 1
    expect_second_order("position, by displacement", "base", DISPLACEMENT, moved, slope_by_place("base"))
    slope = read("base/gradient.h5", "sources")["time"] @ [1 / 5, -1 / 2]
    expect_second_order("time, by displacement", "base", DISPLACEMENT, delayed, slope)
    expect_second_order("position, by travel time", "times", TIMES, moved, slope_by_place("times"))


def so_have_points_crowds_and_fits_of_high_degree():
    pulse = {"triangle": {"center": 0.3, "half_duration": 0.2}}
    crowd = [{"position": list(p), "force": [1e9, 0, 5e8], "time_function": pulse} for p in [*PLACES, *[PLACES[0]] * 4]]
    cases = {"points": {"time_stepping.cfl": 0.4, "order": 3}, "crowds": {"sources": crowd}, "order 4": {"order": 4}}
    for name, case in cases.items():
        settings = case | {"end_time": 0.6, "attenuation": False}
        adjoint("kind", settings)
        expect_second_order(f"position, of {name}", "kind", settings, moved, slope_by_place("kind"))


def displacement_is_the_integral_of_velocity():
    Path("displaced").mkdir()
    total = 0
    for name in STATIONS:
        ours, theirs = table(f"base/receivers/{name}.csv"), table(f"truth/receivers/{name}.csv")
        t = ours["t"]
        own, data = (
            CubicSpline(t, np.column_stack([r["vx"], r["vy"], r["vz"]])).antiderivative()(t) for r in (ours, theirs)
        )
        total += np.trapezoid(((own - data)[40:] ** 2).sum(axis=1), t[40:]) / 2
        # These start in the midst of the motion.
        np.savetxt(f"displaced/{name}.csv", np.column_stack([t, data])[40:], header="t ux uy uz")
    adjoint("from_displaced", {"adjoint.motion": "displacement"}, "displaced")
    assert abs(summary("from_displaced")["misfit"] / total - 1) < 2e-3
    assert "9 turned from velocity to displacement" in adjoint(
        "itself", DISPLACEMENT | {"adjoint.positions": False}, "base"
    )
    assert summary("itself")["misfit"] == 0 and "position" not in read("itself/gradient.h5", "sources")


def a_known_delay_is_measured():
    """The data are half the synthetics, 33 ms later. With no water and no lasting moment, they die down."""
    settings = {"end_time": 4, "adjoint": {"misfit": "travel_time", "stations": {"hydro": {"weight": 0}}}}
    settings["materials.1"] = {"group": 2, "rho": 2200, "vp": 3200, "vs": 1800, "qp": 60, "qs": 30}
    settings["sources.0.time_function"] = {"ricker": {"center": 0.7, "frequency": 2}}
    run("pit.yaml", "-o", "long", settings=settings)
    Path("late").mkdir()
    for name in STATIONS[:2]:
        r = table(f"long/receivers/{name}.csv")
        np.savetxt(
            f"late/{name}.csv",
            np.column_stack([r["t"] + 0.033, r["vx"] / 2, r["vy"] / 2, 0 * r["t"]]),
            header="t vx vy vz",
        )
    assert "2 have no part" in adjoint("from_late", settings, "late")
    rows = table("from_late/travel_times.csv")
    assert list(rows["component"]) == ["vx", "vy", "vz"] * 2 and list(rows["name"]) == ["east"] * 3 + ["deep"] * 3
    heard = rows["component"] != "vz"
    assert np.abs(rows["delay"][heard] + 0.033).max() < 1e-4 and np.isnan(rows["delay"][~heard]).all()
    assert abs(summary("from_late")["misfit"] / (4 * 0.033**2 / 2) - 1) < 0.01
    silent = {"sources.0.moment_tensor": {}, "sources.1.force": [0, 0, 0]}
    assert "no travel time can be measured" in adjoint("silent", TIMES | silent, status=1)


def smoothing_keeps_to_its_medium():
    """Over a length far beyond the mesh, the rock gets its mean density, and so does the water."""
    cells, smoothed = read("base/gradient.h5", "cells"), read("base/gradient.h5", "smoothed")
    is_fluid = read("base/as_run/model.h5", "cells")["vs"] == 0
    for name, values in smoothed.items():
        for part in (is_fluid, ~is_fluid):
            mean = cells[name][part].sum() / cells["volume"][part].sum()
            assert np.allclose(values[part], mean * cells["volume"][part], rtol=1e-6, atol=0)
    shown = {item.text for item in xml.parse("base/gradient.xdmf").iter("DataItem")}
    assert {f"gradient.h5:/smoothed/{name}" for name in ("rho", "vp", "vs")} <= shown


def ranks_give_the_same_bits():
    adjoint("times3", TIMES | SMOOTH, ranks=3)
    for name in ("gradient.h5", "misfits.csv", "travel_times.csv"):
        assert Path("times3", name).read_bytes() == Path("times", name).read_bytes(), name


def reused_steps_leave_room_for_a_source_to_move():
    """The mesh is long, and finer than the pulse needs, so cells have orders and starts of their own."""
    mesh = {
        "x": [0, 30000],
        "y": [0, 1000],
        "bottom": -1000,
        "padding": False,
        "layers": [{"group": 1, "top": 0, "size": 1000}],
    }
    source = {
        "position": [700, 430, -560],
        "force": [0, 0, 1e9],
        "time_function": {"gaussian": {"center": 8, "sigma": 2}},
    }
    rod = {"mesh.box": mesh, "order": 4, "lowest_order": 2, "attenuation": False, "end_time": 0.1, "output.model": True}
    rod |= {"materials": [{"group": 1, "rho": 2200, "vp": 3200, "vs": 1800}], "sources": [source], "receivers": None}
    far = {"sources.0.position": [8700, 430, -560], "time_stepping.reuse": "first"}
    run("pit.yaml", "-o", "first", settings=rod)
    assert "more time_stepping.source_headroom" in run("pit.yaml", "--check", settings=rod | far)
    run("pit.yaml", "-o", "first", settings=rod | {"time_stepping.source_headroom": 8000})
    run("pit.yaml", "-o", "far", settings=rod | far)
    first, second = read("first/as_run/model.h5", "cells"), read("far/as_run/model.h5", "cells")
    assert len(set(first["order"])) > 1 and first["start"].max() > 0
    assert all(np.array_equal(first[name], second[name]) for name in ("order", "cluster", "start"))


SMOOTH = {"adjoint.smoothing": {"horizontal": 700, "vertical": 300}}
run("pit.yaml", "-o", "truth", settings=TRUTH)
adjoint("base", DISPLACEMENT | {"adjoint.smoothing": 1e8})
adjoint("times", TIMES | SMOOTH)
place_and_time_have_their_gradients()
so_have_points_crowds_and_fits_of_high_degree()
displacement_is_the_integral_of_velocity()
a_known_delay_is_measured()
smoothing_keeps_to_its_medium()
ranks_give_the_same_bits()
reused_steps_leave_room_for_a_source_to_move()
