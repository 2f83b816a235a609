"""A restart refuses checkpoints that are sound as HDF5, but that h5py has changed."""

import shutil
from pathlib import Path

import h5py
import launching

launching.finish(launching.start("shuffled", *launching.settings("order=2", "end_time=0.3", "checkpoint.at_end=true")))
for name in ("partial", "uncounted", "widened"):
    shutil.copytree("shuffled", name)
with h5py.File("partial/checkpoint.h5", "r+") as checkpoint:
    del checkpoint["memory"], checkpoint["checksum_of_memory"]
with h5py.File("uncounted/checkpoint.h5", "r+") as checkpoint:
    del checkpoint.attrs["energy_rows"]
energies = Path("widened/energy.csv").read_text()
Path("widened/energy.csv").write_text(energies.replace("moment", "moment,more"))
for name, cause in (("partial", "damaged"), ("uncounted", "rows from before"), ("widened", "its columns")):
    assert cause in launching.finish(launching.start(name, "--restart", *launching.settings("order=2")), 2)
assert Path("uncounted/energy.csv").read_text() == energies

with h5py.File("shuffled/checkpoint.h5", "r+") as checkpoint:
    checkpoint["cluster"][5] ^= 1
other_cfl = launching.settings("order=2", "time_stepping.cfl=0.6")
assert "checksum of its clusters" in launching.finish(launching.start("shuffled", "--restart", *other_cfl), 2)

shutil.copytree(Path(__file__).with_name("version1") / "stopped", "future", copy_function=shutil.copyfile)
with h5py.File("future/checkpoint.h5", "r+") as checkpoint:
    assert checkpoint["cells"].shape == (12, 9 * 4) and checkpoint.attrs["time"] == 0.48
    checkpoint.attrs.modify("checkpoint_version", 99)
assert "it has format version 99" in launching.finish(launching.start("future", "--restart"), 2)
