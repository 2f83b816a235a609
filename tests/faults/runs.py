"""Two faults with different laws under a sea, with Q and local steps: on ranks, across a restart, on the stand-in for a
GPU, and with the mistakes that users make."""

import os
import sys
from pathlib import Path

import numpy as np
import slab
from running import expect_same_tables, read, refusal, run, start

levels = [-3000, -2000, -1500, -1250, -1000, -500, -250, 0, 250, 500, 1000, 1500]
slab.write(
    "slab.h5",
    [np.arange(5) * 1000] * 2,
    levels,
    top=slab.SEA_SURFACE,
    faults={0: 3, -2000: 65},
    group_of=lambda z: 2 if z > 1000 else 1,
)
CONFIG = "two.yaml"
Path(CONFIG).write_text("""
mesh: {file: slab.h5}
order: 2
end_time: 0.8
time_stepping: {rate: 2, clusters: 3}
materials:
  - {group: 1, rho: 2500, vp: 5200, vs: 3000, qp: 200, qs: 100}
  - {group: 2, rho: 1000, vp: 1500, vs: 0}
attenuation: {band: [0.2, 5], reference_frequency: 1}
prestress: {zz: -100e6, xz: 55e6}
faults:
  - nucleation: {duration: 0.2, strike: "20e6 * exp(-((x - 1500)^2 + (y - 2500)^2) / 1e6)"}
    slip_weakening: {static: 0.6, dynamic: 0.5, distance: 0.2}
  - tag: 65
    ageing: {a: 0.01, b: 0.014, f0: 0.6, v0: 1e-6, distance: 0.1, initial_rate: 1e-3}
receivers:
  interval: 0.01
  points: {rock: [300, 700, 400]}
  on_faults: {upper: [1400, 2300, 0], lower: [3300, 600, -2000], far: [3900, 3900, 0]}
output:
  energy: {interval: 0.1}
  rupture: {interval: 0.1}
  faults: {interval: 0.15}
  srf: {interval: 0.05}
""")

whole = run(CONFIG, "whole")
assert read(whole / "fault_receivers/upper.csv")["slip_strike"][-1] > 0.2
assert np.ptp(read(whole / "sea_surface.csv")["height"]) > 1e-3
expect_same_tables(run(CONFIG, "three", ranks=3), whole)

run(CONFIG, "cut", "end_time=0.37", "checkpoint.at_end=true", ranks=2)
restart = {"options": ["--restart"]}
assert "other faults" in refusal(CONFIG, "cut", "faults.0.slip_weakening.distance=0.21", **restart)
assert "another sea surface" in refusal(CONFIG, "cut", "gravity=3.7", **restart)
assert "other receivers on faults" in refusal(CONFIG, "cut", "receivers.on_faults.far=[100, 100, 0]", **restart)
assert "another output.faults" in refusal(CONFIG, "cut", "output.faults.subdivisions=3", **restart)
assert "another output.srf" in refusal(CONFIG, "cut", "output.srf.interval=0.2", **restart)
history = Path("cut/rupture.srf.slip")
kept = history.read_bytes()
history.write_bytes(kept[: len(kept) // 2])
assert "rupture.srf.slip" in refusal(CONFIG, "cut", **restart)
history.write_bytes(kept)
expect_same_tables(run(CONFIG, "cut", ranks=3, **restart), whole)

Path("three/fault_receivers/notes.csv").write_text("mine")
run(CONFIG, "three", "end_time=0.05")
assert Path("three/fault_receivers/notes.csv").exists()
assert len(read("three/previous/1/fault_receivers/far.csv")) == 81

if len(sys.argv) > 1:
    on_card = {"program": sys.argv[1]}
    card = run(CONFIG, "card", "backend=cuda", "end_time=0.3", **on_card)
    for transfer, order in (("nccl", "forward"), ("nccl", "reverse"), ("host", "reverse")):
        os.environ["STANDIN_ORDER"] = order
        settings = "backend=cuda", "end_time=0.3", f"comm.gpu_transfer={transfer}"
        expect_same_tables(run(CONFIG, transfer + order, *settings, ranks=2, **on_card), card)
    for name, column in (
        ("receivers/rock", "vx"),
        ("fault_receivers/upper", "slip_strike"),
        ("fault_receivers/lower", "state"),
    ):
        found = read(card / f"{name}.csv")[column]
        np.testing.assert_allclose(found, read(whole / f"{name}.csv")[column][: len(found)], 0, 1e-9 * abs(found).max())

for setting, words in [
    ("faults.0.facing=[1, 0, 0]", "its front is unclear"),
    ("faults.1.tag=66", "no inner face with the tag 66"),
    ("faults.1.tag=3", "of an earlier fault"),
    ("faults=[{slip_weakening: {static: 1, dynamic: 1, distance: 1}}]", "no entry for it"),
    ("faults.1.ageing=null", "has no law"),
    ("faults.1.imposed_slip={rise_time: 1}", "give one law"),
    ("faults.0.slip_weakening.distance=1 - x / 2000", "it must be above 0"),
    ("faults.0.slip_weakening.cohesion=-1e6", "it must be 0 or more"),
    ("prestress.zz=100e6", "presses the fault shut"),
    ("materials.0={group: 1, rho: 1000, vp: 1500, vs: 0, qp: 100}", "touches a fluid"),
    ("receivers.on_faults.far=[100, 100, -1000]", "from the nearest fault"),
    ("faults.1={tag: 65, imposed_slip: {dip: 1, start: -0.1, rise_time: 1, pulse: gaussian}}", "before t = 0"),
    ("end_time=auto", "give the time"),
]:
    assert words in refusal(CONFIG, "refused", setting), setting
source = "sources=[{position: [1, 2, 300], force: [1, 0, 0], time_function: {gaussian: {center: 1, sigma: 0.1}}}]"
assert "slip_weakening" in refusal(CONFIG, "refused", source, options=["adjoint", "--data", "whole/receivers"])
assert not Path("refused").exists()

early = "faults.1={tag: 65, imposed_slip: {dip: 1, start: -0.02, rise_time: 1, smoothing_time: 0.2}}"
assert start(CONFIG, "checked", early, options=["--check"]).returncode == 0
assert "before t = 0" in refusal(CONFIG, "refused", early.replace("-0.02", "-0.03"))

checked = start(CONFIG, "checked", "prestress.xz=65e6", options=["--check"])
assert "100% of its area fails at t = 0" in checked.stderr and "cohesive zone" in checked.stdout
