"""Opens reports in Chromium, uses their controls, and reads what they show."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import h5py
import numpy as np

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
if BROWSER is None:
    print("skipped: neither chromium nor google-chrome is installed")
    sys.exit(77)


def seissolc(*arguments):
    subprocess.run([os.environ["SEISSOLC"], *arguments], check=True)


def use(folder):
    script = Path(__file__).with_name("use_page.js").read_text()
    page = Path(folder, "report.html").read_text()
    Path("used.html").write_text(page.replace("</body>", f"<script>{{{script}}}</script></body>"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run",
               "--user-data-dir=profile", "--window-size=1280,900", "--enable-logging=stderr", "--dump-dom"]
    done = subprocess.run([BROWSER, *options, Path("used.html").resolve().as_uri()], capture_output=True, text=True,
                          check=True, timeout=200)
    assert "CONSOLE" not in done.stderr, done.stderr
    seen = json.loads(unquote(re.search("<title>(.*?)</title>", done.stdout)[1]))
    assert not seen["faults"] and not seen["too_wide"], seen
    return seen


def a_run_with_three_receivers():
    name = "<img src=x onerror=alert(1)> & \"more\""
    shutil.copy(Path(os.environ["SOURCE_DIR"], "meshes/hill.msh"), "<!--<script>.msh")
    shutil.copy(Path(os.environ["SOURCE_DIR"], "configs/demo.yaml"), f"{name}.yaml")
    seissolc(f"{name}.yaml", "--output", "few", "--set", "mesh.file='<!--<script>.msh'", "--set", "order=2",
             "--set", "end_time=5", "--set", "receivers.points={a: [0, 0, 0], b: [900, 0, -9], c: [0, 0, 1000]}")
    seen = use("few")
    assert seen["heading"] == name and "<!--<script>.msh" in seen["config"]
    assert seen["sections"] == ["Warnings", "Maps", "Seismograms", "Energy", "Cost", "Config and version"]
    assert seen["listed"] == ["a", "b", "c"] and "c" in seen["cards"]
    with h5py.File("few/maps.h5") as maps:
        level, band = f"{np.max(maps['sound_level']):.3g} dB", f"0 to {maps.attrs['source_frequency']:.2g} Hz"
    assert any(level in tile and f"{band}; not resolved" in tile for tile in seen["tiles"]), seen["tiles"]
    magnitude = json.loads(Path("few/summary.json").read_text())["magnitude"]
    assert f"Mw {magnitude:.2f}" in seen["tiles"][0]
    assert all(band in text for text in seen["notes"] + seen["marks"] if "dB" in text)
    assert any("Hatched" in text and "two thirds" in text for text in seen["notes"])
    assert {"Time (s)", "Frequency (Hz)", "x, east (km)", "Energy (J)"} <= set(seen["marks"])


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
    Path("many/as_run/sources.csv").write_text("x,y,z\n0,0,-500\n")
    seissolc("report", "many")
    assert os.path.getsize("many/report.html") < 12e6
    seen = use("many")
    assert seen["listed"] == ["s2999"] and {"3,000 receivers", "s2999"} <= set(seen["cards"])
    assert "Distance from the source (km)" in seen["marks"]
    assert "This run has not finished. Its files reach t = 2.99 s." in seen["notes"]


a_run_with_three_receivers()
an_unfinished_run_with_three_thousand()
