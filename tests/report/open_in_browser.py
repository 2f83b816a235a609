"""Opens reports in Chromium, uses their controls, and reads what they show."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import folders
import h5py
import numpy as np
from folders import seissolc

sys.path.append(str(Path(__file__).parents[1] / "faults"))
import slab

BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium") or shutil.which("google-chrome")
if BROWSER is None:
    print("skipped: none of chromium-headless-shell, chromium and google-chrome is installed")
    sys.exit(77)


def use(folder, width=1280):
    script = Path(__file__).with_name("use_page.js").read_text()
    page = Path(folder, "report.html").read_text()
    Path("used.html").write_text(page.replace("</body>", f"<script>{{{script}}}</script></body>"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run",
               "--user-data-dir=profile", f"--window-size={width},900", "--enable-logging=stderr", "--dump-dom"]
    done = subprocess.run([BROWSER, *options, Path("used.html").resolve().as_uri()], capture_output=True, text=True,
                          check=True, timeout=200)
    assert "CONSOLE" not in done.stderr, done.stderr
    seen = json.loads(unquote(re.search("<title>(.*?)</title>", done.stdout)[1]))
    assert not seen["faults"] and not seen["too_wide"], (seen["faults"], seen["too_wide"])
    return seen


def a_run_with_three_receivers():
    name = "<img src=x onerror=alert(1)> & \"more\""
    shutil.copy(Path(os.environ["SOURCE_DIR"], "meshes/hill.msh"), "<!--<script>.msh")
    shutil.copy(Path(os.environ["SOURCE_DIR"], "configs/demo.yaml"), f"{name}.yaml")
    seissolc(f"{name}.yaml", "--output", "few", "--set", "mesh.file='<!--<script>.msh'", "--set", "order=2",
             "--set", "end_time=5", "--set", "receivers.points={a: [0, 0, 0], b: [900, 0, -9], c: [0, 0, 1000]}")
    seen = use("few")
    assert seen["heading"] == name and "<!--<script>.msh" in seen["config"]
    assert seen["sections"] == ["Warnings", "Maps", "Model and source", "Seismograms", "Energy", "Cost",
                                "Config and version"]
    assert seen["listed"] == ["a", "c", "b"] and "b" in seen["cards"]
    with h5py.File("few/maps.h5") as maps:
        level, band = f"{np.max(maps['sound_level']):.3g} dB", f"0 to {maps.attrs['source_frequency']:.2g} Hz"
    assert any(level in tile and f"{band}; not resolved" in tile for tile in seen["tiles"]), seen["tiles"]
    magnitude = json.loads(Path("few/summary.json").read_text())["magnitude"]
    assert f"Mw {magnitude:.2f}" in seen["tiles"][0]
    assert all(band in text for text in seen["notes"] + seen["marks"] if "dB" in text)
    assert any("Hatched" in text and "two thirds" in text for text in seen["notes"])
    assert {"Time (s)", "Frequency (Hz)", "x, east (km)", "Energy (J)"} <= set(seen["marks"])


def a_microphone_over_a_seismometer_and_a_hydrophone():
    Path("lake.yaml").write_text("""
mesh:
  box: {x: [0, 2000], y: [0, 2000], bottom: -1500, padding: false,
        layers: [{group: 1, top: 1000, size: 500}, {group: 2, top: 500, size: 500}, {group: 3, top: 0, size: 500}]}
order: 2
end_time: 2
materials: [{group: 1, rho: 1.2, vp: 340, vs: 0}, {group: 2, rho: 1000, vp: 1500, vs: 0},
            {group: 3, rho: 2500, vp: 4000, vs: 2000}]
sources: [{position: [900, 900, -700], pressure: 1e12, time_function: {gaussian: {center: 0.6, sigma: 0.15}}}]
receivers: {interval: 0.02, points: {ear: [1200, 1100, 550], ground: [1200, 1100, -10], fish: [300, 400, 250]}}
output: {seismograms: {quantities: [velocity, pressure]}}
""")
    seissolc("lake.yaml", "--output", "lake")
    seen = use("lake")
    for name, reference, words in (("ear", 20e-6, "dB re 20 µPa ("), ("fish", 1e-6, "dB re 1 µPa (")):
        peak = np.abs(np.genfromtxt(f"lake/receivers/{name}.csv", delimiter=",", names=True)["p"]).max()
        value, unit = seen["peaks"][name].split()
        assert abs(float(value) * {"mPa": 1e-3, "Pa": 1, "kPa": 1e3}[unit] / peak - 1) < 0.01, seen["peaks"]
        level = f"Pa: {20 * np.log10(peak / reference):.3g} {words}"
        assert any(level in text for text in seen["notes"]), (level, seen["notes"])
    assert seen["peaks"]["ground"].endswith("m/s")
    assert "fish" in seen["cards"] and not any("Response" in title for title in seen["cards"])
    assert "Pseudo-acceleration (m/s²)" in seen["marks"], "the seismometer's card comes when it is chosen"
    (_, x, top), = (marker for marker in seen["markers"] if not marker[0])
    assert any(abs(other_x - x) < 0.1 and other_top < top - 3 for _, other_x, other_top in seen["markers"])


def first_motions(strike, dip, rake):
    """Aki and Richards' (4.89), at the places on the lower hemisphere that use_page.js looks at."""
    east, north = (grid.ravel() for grid in np.meshgrid(np.linspace(-0.6, 0.6, 7), np.linspace(0.6, -0.6, 7)))
    i = 2 * np.arcsin(np.hypot(east, north) / np.sqrt(2))
    a, d, r = np.arctan2(east, north) - np.radians(strike), np.radians(dip), np.radians(rake)
    return (np.cos(r) * (np.sin(d) * np.sin(i) ** 2 * np.sin(2 * a) - np.cos(d) * np.sin(2 * i) * np.cos(a))
            + np.sin(r) * np.sin(2 * d) * (np.cos(i) ** 2 - (np.sin(i) * np.sin(a)) ** 2)
            + np.sin(r) * np.cos(2 * d) * np.sin(2 * i) * np.sin(a))


def a_finite_fault_on_the_date_line_in_a_narrow_window():
    folders.write_fault_run(folders.SEGMENTS[:1])
    seissolc("fault.yaml", "--output", "fault")
    seen = use("fault", 400)
    before, after = seen["on_map"]
    assert [before[kind] for kind in ("source", "fault", "station", "image")] == [1, 2, 22, 1]
    assert before["degree"] >= 2 and before["tag"] >= 4 and not any(after.values()), seen["on_map"]
    expected = first_motions(30, 40, folders.RAKE)
    clear = np.abs(expected) > 0.05
    assert clear.sum() > 40 and (np.array(seen["beachball"]) == (expected > 0))[clear].all()
    x, y, _ = folders.on_segment(folders.SEGMENTS[0], 1.875, 0.875)
    longitude, latitude = folders.degrees_of(x, y)
    found = re.fullmatch(r"(.*)°N, (.*)°W", seen["facts"]["Epicentre"])
    assert abs(float(found[1]) - latitude) < 1e-4 and abs(float(found[2]) + longitude) < 1e-4, seen["facts"]
    assert seen["distances"]["far"] == f"{np.hypot(2.5 - x, -1.5 - y):.3g} km"
    assert seen["clock"] == "t = 2.46 s" and seen["frames_differ"]
    assert {"Order", "S-wave speed (km/s)", "Epicentral distance (km)", "Speed (mm/s)"} <= set(seen["marks"])
    assert {"Pseudo-acceleration (m/s²)", "RotD50 at 40 s (m/s²)"} <= set(seen["marks"])
    assert "Arias intensity" in seen["facts"]
    assert any("10% damping. Hatched on 100% of the area, where this period is not" in text for text in seen["notes"])


def a_folder_of_the_first_release():
    """It has no overview, so its subfaults are only points."""
    shutil.copytree(Path(os.environ["SOURCE_DIR"], "tests/results/version1/inputs/defaults"), "old")
    rows = "".join(f"{10 * (i % 10)},{10 * (i // 10)},-100\n" for i in range(100))
    Path("old/as_run/sources.csv").write_text("x,y,z\n" + rows)
    seissolc("report", "old")
    seen = use("old")
    assert "The surface in motion" in seen["cards"] and "Model and source" not in seen["sections"]
    assert seen["on_map"][0]["fault"] == 1 and seen["on_map"][0]["source"] == 0


def an_unfinished_run_with_three_thousand():
    os.makedirs("many/as_run")
    os.makedirs("many/receivers")
    times = np.arange(300) * 0.01
    rows = [f"{t:g},0,0,{np.sin(9 * t):.3f}\n" for t in times]
    for i in range(3000):
        Path(f"many/receivers/s{i}.csv").write_text("t,vx,vy,vz\n" + "".join(rows[: 300 - i % 7]) + "3.01,0")
    Path("many/receivers/s0.csv").write_text("t,vx,vy,vz\n")
    stations = "".join(f"s{i},{i % 50 * 100},{i // 50 * 100},0,solid\n" for i in range(3000))
    Path("many/as_run/stations.csv").write_text("name,x,y,z,medium\n" + stations)
    Path("many/as_run/run.json").write_text(
        json.dumps({"format_version": 1, "bounds": {"low": [0, 0, -900], "high": [5000, 6000, 0]}}))
    Path("many/as_run/sources.csv").write_text("x,y,z\n0,0,-500\n")
    seissolc("report", "many")
    assert os.path.getsize("many/report.html") < 12e6
    seen = use("many")
    assert seen["listed"] == ["s2999"] and {"3,000 receivers", "s2999"} <= set(seen["cards"])
    assert "Epicentral distance (km)" in seen["marks"] and seen["on_map"][0]["station"] == 3001
    assert "This run has not finished. Its files reach t = 2.99 s." in seen["notes"]


def two_faults_under_a_sea():
    levels = [-3000, -2000, -1000, 0, 1000]
    slab.write("slab.h5", [np.arange(4) * 1000] * 2, levels, top=slab.SEA_SURFACE, faults={-1000: 3, -2000: 65},
               group_of=lambda z: 2 if z > 0 else 1)
    Path("slab.yaml").write_text("""
mesh: {file: slab.h5}
order: 2
end_time: 2
materials: [{group: 1, rho: 2500, vp: 4000, vs: 2000}, {group: 2, rho: 1000, vp: 1500, vs: 0}]
prestress: {zz: -1e8}
faults:
  - imposed_slip: {strike: "1 + x / 3000", start: "x / 3000", rise_time: 0.8, pulse: gaussian}
  - {tag: 65, slip_weakening: {static: 0.9, dynamic: 0.9, distance: 1}}
receivers: {points: {a: [500, 500, -500]}}
""")
    seissolc("slab.yaml", "--output", "slab")
    seen = use("slab")
    assert seen["sections"][:3] == ["Warnings", "Faults", "Maps"]
    cards = {"Fault 3, 9 km²", "Fault 65, 9 km²", "Moment rate", "Energy budget", "Height of the sea"}
    assert cards <= set(seen["cards"])
    assert f"Mw {(np.log10(1e10 * 9e6 * 1.5) - 9.1) / 1.5:.2f}" in seen["tiles"][0] and "slip1.94 m" in seen["tiles"][1]
    for words in ("Mean: 1.5 m. Contours of rupture time are 0.1 s apart", "It has not ruptured", "A rupture radiates"):
        assert any(words in text for text in seen["notes"]), (words, seen["notes"])


a_run_with_three_receivers()
a_microphone_over_a_seismometer_and_a_hydrophone()
a_finite_fault_on_the_date_line_in_a_narrow_window()
two_faults_under_a_sea()
a_folder_of_the_first_release()
an_unfinished_run_with_three_thousand()
