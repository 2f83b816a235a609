"""Station files that ObsPy writes, SAC files that it reads, and a run's own records as the next run's input."""

import csv
import json
from pathlib import Path

import numpy as np
import obspy
from obspy.core.inventory import Channel, Inventory, Network, Station
from obspy.geodetics import gps2dist_azimuth
from running import attempt, summary

GROUND = 40
Path("a.yaml").write_text(f"""
projection: {{origin: [25, 60]}}
mesh:
  box:
    {{x: [-1000, 1000], y: [-1000, 1000], bottom: -960,
     layers: [{{group: 2, top: 1040, size: 1000}}, {{group: 1, top: {GROUND}, size: 1000}}]}}
boundaries: {{sides: free_surface, bottom: free_surface, top: free_surface}}
order: 2
end_time: 1
materials: [{{group: 1, rho: 2500, vp: 4000, vs: 2000}}, {{group: 2, rho: 1.2, vp: 340, vs: 0}}]
sources:
  - {{position: [30, 70, -500], force: [1e9, 0, 1e9], time_function: {{gaussian: {{center: 0.5, sigma: 0.1}}}},
     origin_time: '2012-06-01T00:00:00'}}
output: {{seismograms: {{formats: [sac], quantities: [velocity]}}}}
""")


def run(out, receivers, *more):
    """What it printed, and the rows of stations.csv by name."""
    setting = "receivers=" + json.dumps({"interval": 0.02, **receivers})
    done = attempt(*more, "a.yaml", "--output", out, "--set", setting)
    assert done.returncode == 0, done.stderr
    with open(f"{out}/as_run/stations.csv", encoding="utf-8", newline="") as file:
        return done.stdout + done.stderr, {row["name"]: row for row in csv.DictReader(file)}


def epoch(code, latitude, longitude, years, depths):
    """With three channels at each location. The real ground is at 52 m."""
    start, end = (obspy.UTCDateTime(year, 1, 1) if year else None for year in years)
    dates = {"start_date": start, "end_date": end}
    channels = [
        Channel("HH" + axis, location, latitude, longitude, 52 - depth, depth, **dates)
        for location, depth in depths.items()
        for axis in "ZNE"
    ]
    return Station(code, latitude, longitude, 52, channels=channels, **dates)


def check_codes():
    """The names begin alike."""
    run("codes", {"points": {"listener_air": [10, 20, 60], "listener_ground": [10, 20, GROUND]}})
    assert len(obspy.read("codes/receivers/*.vz.sac").merge()) == 2, "two stations have one code"


def check_survey():
    """The first station's elevation is in the mesh's air. The file's name has a no-break space."""
    Path("the\u00a0survey.csv").write_text("name,x,y,elevation\nhigh,10,20,52\nlow,-10,20,31\n")
    config = Path("a.yaml").read_text() + "receivers:\u00a0{interval: 0.02, file: the\u00a0survey.csv}\n"
    Path("survey.yaml").write_text(config, encoding="utf-8")
    assert attempt("survey.yaml", "--check").returncode == 0
    _, rows = run("survey", {"file": "the\u00a0survey.csv"})
    assert [(float(row["z"]), row["medium"]) for row in rows.values()] == [(GROUND, "solid")] * 2, rows


def check_inventory(file, depths):
    said, rows = run("inventory", {"file": file, "outside": "skip"})
    assert list(rows) == list(depths), rows
    for name, row in rows.items():
        distance, azimuth, _ = gps2dist_azimuth(60, 25, *{"MILL": (60.002, 25.004), "WELL": (59.997, 24.99)}[name[:4]])
        wanted = distance * np.sin(np.radians(azimuth)), distance * np.cos(np.radians(azimuth)), GROUND - depths[name]
        assert np.allclose([float(row[axis]) for axis in "xyz"], wanted, atol=0.1), row
        assert row["medium"] == "solid" and float(row["shift"]) == GROUND - 52, row
    assert "12 m down" in said and "outside the mesh: FAR" in said, said
    assert "\nFAR," in Path("inventory/as_run/skipped.csv").read_text()


def check_sac(out, receivers, rows):
    """No two stations merge, and the adjoint finds each one's traces, also by their headers alone."""
    stream = obspy.read(f"{out}/receivers/*.sac")
    assert len(stream.copy().merge()) == len({trace.id.upper() for trace in stream}) == 3 * len(rows)
    for row in rows.values():
        found = stream.select(network=row["knetwk"], station=row["kstnm"], location=row["khole"])
        assert len(found) == 3 and np.isclose(found[0].stats.sac.user2, float(row["z"])), row
    Path(f"{out}-by-id").mkdir()
    for trace in stream:
        trace.write(f"{out}-by-id/x{trace.id}.sac", format="SAC")
    for data in (out, f"{out}-by-id"):
        run("adjoint", receivers, "adjoint", "--data", data)
        with open("adjoint/misfits.csv", encoding="utf-8", newline="") as file:
            misfits = list(csv.DictReader(file))
        assert len(misfits) == len(rows) and all(row["traces"] == "3" for row in misfits), misfits
        assert summary("adjoint")["misfit"] < 1e-8 * sum(float(row["misfit_at_rest"]) for row in misfits)


check_codes()
check_survey()

epochs = [
    epoch("MILL", 60.001, 25.004, (2001, 2010), {"": 0}),
    epoch("MILL", 60.002, 25.004, (2010, 2015), {"": 0}),
    epoch("MILL", 60.003, 25.004, (2015, None), {"": 0}),
    epoch("WELL", 59.997, 24.99, (2001, None), {"00": 300, "10": 0}),
    epoch("FAR", 61, 25, (2001, None), {"": 0}),
]
inventory = Inventory([Network("XX", stations=epochs)])
for level, depths in (("station", {"MILL": 0, "WELL": 0}), ("channel", {"MILL": 0, "WELL.00": 300, "WELL.10": 0})):
    for name, kind in ((f"{level}.txt", "STATIONTXT"), (f"{level}.xml", "STATIONXML")):
        inventory.write(name, format=kind, level=level)
        check_inventory(name, depths)

names = ["borehole_top", "borehole_bottom", "borehole", "Myyrmäki_12", "Töölö", "Täälä", "Юг", "Як", "a b", "a.b"]
names += ["#12", "% 5", "No #1", "pasted\u2028name", "=1+1", "'t Zandt's", "Total", " padded ", "a;b|c"]
points = {name: [10 * i, 300, -10 * i] for i, name in enumerate(names)}
receivers = {"points": points, "file": "channel.xml", "outside": "skip"}
_, rows = run("names", receivers)
assert [rows[name]["kstnm"] for name in ("borehole", "Myyrmäki_12", "WELL.00")] == ["borehole", "Myyrma12", "WELL"]
check_sac("names", receivers, rows)

_, again = run("again", {"file": "names/as_run/stations.csv"})
assert [list(row.values())[:5] for row in again.values()] == [list(row.values())[:5] for row in rows.values()]
Path("b.yaml").write_bytes(Path("names/as_run/config.yaml").read_bytes())
assert attempt("b.yaml", "--output", "repeated").returncode == 0
assert Path("repeated/as_run/stations.csv").read_bytes() == Path("names/as_run/stations.csv").read_bytes()
