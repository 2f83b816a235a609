"""Single precision gives double's acceleration, though the rounding of a source's static stress radiates.

Short steps make it worst, as a step's change of that stress is then smallest.
"""

import json
from pathlib import Path

import h5py
import numpy as np
from running import attempt

CONFIG = {
    "mesh": {
        "box": {
            "x": [-1500, 1500],
            "y": [-1500, 1500],
            "bottom": -3000,
            "padding": False,
            "layers": [{"group": 1, "top": 0, "size": 1000}],
        }
    },
    "order": 4,
    "end_time": 12,
    "time_stepping": {"rate": 1, "dt": 0.003},
    "materials": [{"group": 1, "rho": 2700, "vp": 6000, "vs": 3464}],
    "sources": [
        {
            "position": [130, -70, -1815],
            "moment_tensor": {"xx": 1e12, "yy": -2e12, "xy": 3e12, "xz": -1e12},
            "time_function": {"gaussian": {"center": 5.5, "sigma": 1}},
        }
    ],
    "receivers": {"interval": 0.02, "points": {"a": [910, 420, 0]}},
    "output": {"seismograms": {"quantities": ["acceleration"]}, "volume": {"interval": 12, "variables": ["sxy"]}},
}
Path("near.yaml").write_text(json.dumps(CONFIG))


def results(precision, *settings):
    words = [word for setting in (f"precision={precision}", *settings) for word in ("--set", setting)]
    done = attempt("near.yaml", "--output", precision, *words)
    assert done.returncode == 0, done.stderr
    table = np.genfromtxt(f"{precision}/receivers/a.csv", delimiter=",", names=True)
    with h5py.File(f"{precision}/maps.h5") as maps, h5py.File(f"{precision}/volume/000001.h5") as volume:
        return np.array([table[f"a{axis}"] for axis in "xyz"]), maps["peak_acceleration"][()], volume["sxy"][()]


SIGMA = "sources.0.time_function.gaussian.sigma"
LOSSY = ["materials.0.qs=30", "materials.0.qp=60", "attenuation={band: [0.05, 2], reference_frequency: 0.3}"]
for settings in ([], LOSSY):
    (record, peaks, stress), (true_record, true_peaks, true_stress) = (
        results(precision, *settings) for precision in ("single", "double")
    )
    errors = abs(record - true_record).max() / abs(true_record).max(), abs(peaks / true_peaks - 1).max()
    assert np.max(errors) < 0.003, errors
    assert abs(stress - true_stress).max() < 1e-4 * abs(true_stress).max()

for sigma, warns in ((1, False), (3, True)):
    done = attempt("near.yaml", "--check", "--set", "precision=single", "--set", f"{SIGMA}={sigma}")
    assert done.returncode == 0 and ("single precision may put noise" in done.stderr) == warns, done.stderr
