"""The Python package against the command, ObsPy's reader of SAC files, and finite differences."""

import logging
import os
import shutil
import signal
import sys
import warnings
from datetime import datetime, timedelta, timezone
from pathlib import Path

import h5py
import numpy as np
import obspy
import seissolc as sc
import xarray as xr
from cases import INVENTORY, ORIGIN, TINY, command, event_at, raises, same_bits

tiny = sc.Simulation(TINY)
catalog = obspy.Catalog([event_at(1100, m_tp=1e13), event_at(800, 3600, m_rr=2e13, m_rt=1e13)])
assert command(TINY, "-o", "command").returncode == 0


def has_the_commands_bits_and_messages():
    assert same_bits("command", tiny.run(output="python").folder)
    said = command(TINY, "--set", "materials.0.vs=9000").stderr.removeprefix("seissolc: error: ").strip()
    with raises(sc.InputError, said):
        tiny.set({"materials.0.vs": 9000}).run()
    with raises(sc.InputError, "no results"):
        sc.open("nowhere")
    with warnings.catch_warnings(), raises(sc.InputWarning, "end_time"):
        warnings.simplefilter("error", sc.InputWarning)
        tiny.set(end_time=1).run(output="warned")


def a_check_has_figures_and_keeps_no_file():
    before = set(Path().rglob("*"))
    check = sc.Simulation(TINY, receivers=INVENTORY).check(catalog[0])
    assert check.cells == sc.open("command").summary["cells"] and "2 receivers" in repr(check)
    assert check.memory_bytes > 0 and check.expected_seconds > 0 and 0 < check.resolved_frequency < 2
    assert set(Path().rglob("*")) == before


def a_refused_run_leaves_no_file():
    sim = sc.Simulation(TINY, receivers=INVENTORY)
    sim.run(output="refused/earlier")
    before = set(Path("refused").rglob("*"))
    for output in ("refused/earlier", "refused/new/folder"):
        with raises(sc.InputError, "outside"):
            sim.run(event_at(90000, m_tp=1e13), output=output)
        with raises(ZeroDivisionError):
            sim.set(sources=catalog[0], materials=lambda *_: 1 / 0).run(output=output)
        assert set(Path("refused").rglob("*")) == before


def a_refused_run_leaves_the_input_that_another_has_taken():
    def fail_after_another_run(*_):
        tiny.run(catalog[0], output="twice")
        raise ZeroDivisionError

    with raises(ZeroDivisionError):
        tiny.set(sources=catalog[0], materials=fail_after_another_run).run(output="twice")
    (kept,) = Path("twice/inputs").iterdir()
    assert kept.name in Path("twice/as_run/config.yaml").read_text()


def a_date_may_be_pythons_or_numpys():
    in_helsinki = datetime(2018, 7, 16, 20, 26, 2, 900000, timezone(timedelta(hours=3)))
    for date in (in_helsinki, ORIGIN.datetime, np.datetime64(ORIGIN.ns, "ns")):
        summary = tiny.set({"sources.0.origin_time": date}).run(output="dated").summary
        assert obspy.UTCDateTime(summary["origin_time"]) == ORIGIN


def streams_are_the_sac_files_in_any_format():
    sim = sc.Simulation(TINY, receivers=INVENTORY)
    runs = [sim.set({"output.seismograms.formats": [f]}).run(catalog[0], output="all") for f in ("sac", "csv", "hdf5")]
    assert [run.folder.name for run in runs] == ["1", "2", "all"] and len(list(Path("all/inputs").iterdir())) == 2
    files = {trace.id: trace for trace in obspy.read(str(runs[0].folder / "receivers/*.v?.sac"))}
    for run in runs:
        stream = run.stream("velocity")
        assert sorted(trace.id for trace in stream) == sorted(files) and "HE.HEL1..BHE" in files
        for trace in stream:
            sac = files[trace.id]
            assert np.array_equal(trace.data.astype(np.float32), sac.data) and trace.max() != 0
            assert abs(trace.stats.starttime - sac.stats.starttime) < 1e-5 and trace.stats.starttime < ORIGIN
            assert abs(trace.stats.get("azimuth", 0) - sac.stats.sac.cmpaz) < 1e-4
    assert len(runs[1].stream("pressure", "HEL2").filter("lowpass", freq=0.3).trim(ORIGIN).copy()) == 1
    with raises(sc.InputError, "stress, velocity"):
        runs[1].stream("rotation")


def ctrl_c_leaves_a_checkpoint():
    class Press(logging.Handler):
        def emit(self, record):
            os.kill(os.getpid(), signal.SIGINT)

    log, press = logging.getLogger("seissolc"), Press()
    log.setLevel(logging.INFO)
    log.addHandler(press)
    with raises(KeyboardInterrupt, "stopped by Ctrl-C at t ="):
        sc.Simulation(TINY, progress=True).run(output="stopped")
    with raises(KeyboardInterrupt, "adjoint run"):
        tiny.gradient(None, "command", output="stopped_adjoint")
    log.removeHandler(press)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler and not sc.open("stopped").is_finished
    assert same_bits("command", tiny.run(output="stopped", restart=True).folder)


def materials_and_terrain_are_functions_or_grids():
    def rock(x, y, z):
        return {"rho": 2500 + 0.1 * x - 0.05 * y - 0.2 * z, "vp": 3500, "vs": 2000}

    def hill(x, y):
        return 200 + 0.1 * x + 0.03 * y

    axis = np.array([-2500.0, 2500])
    layer = "mesh.box.layers.0.top"
    heights = xr.DataArray(hill(axis, axis[:, None]), {"y": axis, "x": axis})
    keys = {"group": 1, "vp": 3500, "vs": 2000, "rho": sc.on_grid(lambda *at: rock(*at)["rho"], axis, axis, axis)}
    for materials, top in ((rock, hill), (sc.on_grid(rock, axis, axis, axis), heights), ([keys], heights)):
        with tiny.set({layer: top}, materials=materials).start(output="grids") as live:
            assert np.allclose(live["rho"], rock(*live["center"][:].T)["rho"], rtol=1e-6)
            assert np.isclose(live["volume"][:].sum(), 3000 * 3000 * 2200)
            assert np.isnan(live.at([[900, 0, 285], [900, 0, 295], [-900, 0, 115]], "vs")).tolist() == [0, 1, 1]
    with raises(TypeError, "on_grid"):
        tiny.set(mesh={"file": "any.msh"}, materials=rock).run(output="grids")


def cells_are_indexed_like_an_array():
    with tiny.set(output={"model": True}).start(output="live") as live:
        times = list(live.steps(1))
        assert np.allclose(times, [0, 1, 2, 3, 4], atol=0.1) and live.is_over
        cells, whole = live["stress"], np.asarray(live["stress"])
        for index in (3, -1, [5, 2, 5], slice(None, None, -7), whole[:, 0] > 0, (slice(4), 2), [], [[1, 2], [3, 4]]):
            assert np.array_equal(cells[index], whole[index])
        for index in (np.s_[..., 2], np.s_[[1, 2], [0, 4]], np.s_[:3, None], np.s_[:3, [0, 4]], np.s_[3, 1], whole > 0):
            assert np.array_equal(cells[index], whole[index])
        assert (live["group"] == 1).sum() == len(cells) and np.array_equal(2 * abs(cells), 2 * abs(whole))
        with raises(IndexError):
            live["rho"][:, 0]
        with raises(sc.InputError, "no cell"):
            cells[len(cells)]
        centers, run = live["center"][:], live.finish()
    assert same_bits("command", run.folder) and np.array_equal(run.model()["center"], centers)
    with raises(sc.Error, "ended"):
        cells[0]


def a_dropped_run_frees_its_folder():
    assert (tiny.start(output="dropped")["vs"][:] == 2000).all()
    live = tiny.start(output="dropped")
    live.close()
    assert tiny.run(output="dropped").is_finished


def another_preferred_mechanism_is_another_input():
    event = event_at(1100, m_tp=1e13)
    event.focal_mechanisms += event_at(1100, m_tp=1e16).focal_mechanisms
    magnitudes = []
    for mechanism in event.focal_mechanisms:
        mechanism.moment_tensor.derived_origin_id = event.origins[0].resource_id
        event.preferred_focal_mechanism_id = mechanism.resource_id
        magnitudes.append(tiny.run(event, output="preferred").summary["magnitude"])
    assert np.allclose(magnitudes, [2.6, 4.6], atol=0.01)


def a_model_keeps_its_mesh_when_its_folder_is_used_again():
    sim = tiny.set({"output.model": True})
    model = sim.run(output="reused").model()
    sim.set({"mesh.box.bottom": -2100}).run(output="reused")
    assert np.array_equal(sim.set(materials=model).run(output="reused").model()["center"], model["center"])
    with raises(sc.InputError, "in their order"):
        sim.set(materials=model.isel(cell=slice(None, None, -1))).run(output="reused")


def a_trace_with_a_gap_is_refused():
    observed = sc.open("command").stream()
    observed[0].data = np.ma.masked_greater(observed[0].data, 0)
    with raises(sc.InputError, "has a gap"):
        tiny.gradient(None, observed, output="gap")


def an_integrated_stream_is_not_taken_for_velocity():
    with raises(sc.InputError, "was integrated"):
        tiny.gradient(None, sc.open("command").stream().integrate(), output="integrated")


def the_config_can_be_all_arguments_and_names_stay_text():
    import yaml

    keys = yaml.safe_load(TINY.read_text())
    assert same_bits("command", sc.Simulation(**keys).run(output="arguments").folder)
    name = '=<b>"Töölö", 🌋'
    run = sc.Simulation(**keys | {"receivers": {"points": {name: np.array([1, 2, -3])}}}).run(output="<i>")
    assert run.stream(stations=name)[0].stats.name == name and "<i>" not in run._repr_html_()
    assert "<iframe sandbox" in run._repr_html_() and "finished: True" in repr(run)


def results_of_the_first_format_open():
    stored = Path(os.environ["SOURCE_DIR"], "tests/results/version1")
    folders = [path.parent.parent for path in stored.rglob("as_run/run.json") if any(path.parent.parent.glob("rec*/*"))]
    assert folders and all(len(sc.open(shutil.copytree(f, f"old/{i}")).stream()[0]) > 1 for i, f in enumerate(folders))


def maps_are_xarrays():
    assert sc.open("command").map("peak_velocity").dims == ("triangle",)
    output = {"intensities": {"periods": [2, 3, 5]}, "maps": {"netcdf": {}}}
    run = tiny.set(output=output).run(output="shaking")
    run.map("rotd50", periods=[5, 3]).to_netcdf("sa.nc")
    saved, own = xr.load_dataset("sa.nc"), xr.load_dataset("shaking/maps.nc")
    assert np.array_equal(saved["rotd50"].sel(period=3), own["rotd50_3"]) and saved["period"].values.tolist() == [5, 3]
    assert "crs_wkt" in saved[saved["rotd50"].attrs["grid_mapping"]].attrs
    assert run.intensities()["pgv"].sel(station="east") > 0
    with raises(sc.InputError, "output.intensities"):
        run.map("rotd50", periods=[4])


def least_squares(synthetic, observed):
    """The built-in misfit, as a caller would write it."""
    for trace, datum in zip(synthetic, observed, strict=True):
        trace.data -= datum.data
    return sum(np.trapezoid(trace.data**2, dx=trace.stats.delta) for trace in synthetic) / 2, synthetic


def close(one, other, share):
    return np.linalg.norm(np.subtract(one, other)) < share * np.linalg.norm(other)


def an_events_gradient_is_the_misfits_slope():
    observed = tiny.set({"materials.0.vs": 1900}).run(output="observed").stream()
    first = tiny.set({"output.model": True, "time_stepping.headroom": 0.1}).run(output="first")
    sim, model = tiny.set({"time_stepping.reuse": first}), first.model()
    value, gradient = sim.gradient(None, observed, output="adjoint")
    own_value, own = sim.gradient(None, observed, least_squares, output="adjoint")
    assert close(own_value, value, 1e-5) and close(own["vs"], gradient["vs"], 1e-4)
    step = np.random.default_rng(1).normal(size=model.sizes["cell"])
    ends = [sim.set(materials=model.assign(vs=model["vs"] + sign * step)).run(output="trial") for sign in (1, -1)]
    above, below = (least_squares(run.stream(), observed)[0] for run in ends)
    assert close((above - below) / 2, own["vs"].values @ step, 1e-4)
    with h5py.File("adjoint/gradient.h5", "r+") as older:
        del older["sources/time_function"].attrs["first_time"]
    assert np.allclose(sc.open("adjoint").gradient()["sample"], own["sample"] - own["sample"][0])


def a_catalogue_has_a_run_for_each_event_and_a_summed_gradient():
    sim = sc.Simulation(TINY, receivers=INVENTORY)
    runs = sim.set({"materials.0.vs": 1900}).run_each(catalog, output="each")
    assert [run.summary["origin_time"][:16] for run in sc.open("each")] == ["2018-07-16T17:26", "2018-07-16T18:26"]
    assert runs[str(catalog[1].resource_id)].folder == runs[1].folder and "done" in runs._repr_html_()
    value, gradient = sim.gradient(catalog, runs, output="sum")
    assert gradient["moment_tensor"].shape == (2, 6) and value > 0
    for observed, misfit in ((runs[1].stream() + runs[0].stream(), None), (runs, least_squares)):
        own_value, own = sim.gradient(catalog, observed, misfit, output="sum")
        assert close(own_value, value, 1e-4) and close(own["vs"], gradient["vs"], 1e-3)


def greens_functions_give_streams_and_a_tensor():
    sim = sc.Simulation(TINY, receivers=None).set({"receivers.points": {"A": [1110, 230, 0], "B": [-640, 870, 0]}})
    greens = sim.make_greens(output="greens")
    tensor = {"xx": 1e13, "yy": -2e13, "zz": 5e12, "xy": 8e12, "yz": -3e12, "xz": 4e12}
    pulse = {"gaussian": {"center": 1.5, "sigma": 0.5}}
    source = {"position": [120, -70, -1130], "time_function": pulse, "origin_time": ORIGIN}
    own = sim.open_greens("greens").stream(source | {"moment_tensor": tensor})
    run = greens.run(source | {"moment_tensor": tensor}, "from_greens")
    assert command("from_greens/as_run/config.yaml", "--greens", "greens", "-o", "again").returncode == 0
    table = np.genfromtxt("again/receivers/B.csv", delimiter=",", names=True)
    assert np.array_equal(own[5].data, table["vz"]) and np.allclose(own[5].times(reftime=ORIGIN), table["t"])
    assert run.is_finished and run.stream() == own
    observed = own.interpolate(33, "lanczos", a=20).trim(ORIGIN + 0.3)
    found = greens.moment_tensor(observed, source, process=lambda trace: trace.filter("lowpass", freq=1))
    assert close(list(found.components.values()), list(tensor.values()), 1e-3) and found.residual < 1e-6


def tilted(stream):
    """As sensors would record it that are upside down or inclined. ObsPy's own rotation gives the answer."""
    from obspy.signal.rotate import rotate2zne

    angles = {"HEL1": {"1": (30, 0), "2": (120, 0), "Z": (0, 90)}}
    angles["HEL2"] = {"U": (0, -35), "V": (120, -35), "W": (240, -35)}
    traces = []
    for station, own in angles.items():
        x, y, z = stream.select(station=station)
        true = rotate2zne(z.data, 0, -90, y.data, y.stats.azimuth, 0, x.data, x.stats.azimuth, 0)
        given = [value for data, pair in zip(true, own.values(), strict=True) for value in (data, *pair)]
        for data, (letter, (azimuth, dip)) in zip(rotate2zne(*given, inverse=True), own.items(), strict=True):
            header = {key: z.stats[key] for key in ("network", "station", "starttime", "delta")}
            traces.append(obspy.Trace(data, header | {"channel": f"BH{letter}", "azimuth": azimuth, "dip": dip}))
    return obspy.Stream(traces)


def traces_point_along_their_dip_and_belong_to_their_network():
    sim = sc.Simulation(TINY, receivers=INVENTORY).set({"sources.0.origin_time": ORIGIN})
    own = sim.run(output="upright").stream()
    size = sum(np.trapezoid(trace.data**2, dx=trace.stats.delta) for trace in own)
    assert sim.gradient(None, tilted(own), output="tilted")[0] < 1e-8 * size
    greens = sim.make_greens(output="network_greens")
    source = {"position": [120, -70, -1130], "time_function": {"gaussian": {"center": 1.5, "sigma": 0.5}}}
    source["origin_time"] = ORIGIN
    observed = tilted(greens.stream())
    observed[0].stats.sac = {"cmpaz": observed[0].stats.pop("azimuth")}
    observed[2].stats.sac = {"cmpinc": 90 + observed[2].stats.pop("dip")}
    assert close(list(greens.moment_tensor(observed, source).components.values()), [0, 0, 3e12, 1e13, 0, 0], 1e-3)
    for changes, words in (({"network": "XX"}, "no one receiver"), ({"channel": "BHZ"}, "does not suit")):
        other = observed.copy()
        other[0].stats.update(changes)
        with raises(sc.InputError, words):
            greens.moment_tensor(other, source)


def greens_streams_are_a_direct_runs_if_the_mesh_resolves_them():
    sim = tiny.set({"receivers.points.a_long_name": None, "mesh.box.layers.0.size": 600}, order=4)
    found, wanted = sim.make_greens(output="fine_greens").stream(), sim.run(output="fine").stream()
    assert close([trace.data for trace in found], [trace.data for trace in wanted], 0.02)


HELPERS = (least_squares, close, tilted)
tests = {
    name: own for name, own in globals().items() if getattr(own, "__module__", "") == __name__ and own not in HELPERS
}
for name in sys.argv[1:] or tests:
    print(name, flush=True)
    tests[name]()
