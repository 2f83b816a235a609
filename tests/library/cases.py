"""What the tests of the Python package share."""

import filecmp
import os
import subprocess
import warnings
from contextlib import contextmanager
from pathlib import Path

import obspy
import seissolc as sc
from obspy.core import event as quakeml
from obspy.core.inventory import Inventory, Network, Station

TINY = Path(__file__).with_name("tiny.yaml")
ORIGIN = obspy.UTCDateTime("2018-07-16T17:26:02.9")
INVENTORY = Inventory([Network("HE", [Station("HEL1", 60.205, 24.86, 0), Station("HEL2", 60.193, 24.825, 0)])])
warnings.simplefilter("ignore", sc.InputWarning)


def event_at(depth, later=0, **tensor):
    origin = quakeml.Origin(time=ORIGIN + later, longitude=24.842, latitude=60.199, depth=depth)
    components = dict.fromkeys(["m_rr", "m_tt", "m_pp", "m_rt", "m_rp", "m_tp"], 0.0) | tensor
    pulse = quakeml.SourceTimeFunction(type="triangle", duration=2.4)
    moment = quakeml.MomentTensor(tensor=quakeml.Tensor(**components), source_time_function=pulse)
    moment.derived_origin_id = origin.resource_id
    return quakeml.Event(origins=[origin], focal_mechanisms=[quakeml.FocalMechanism(moment_tensor=moment)])


def command(*arguments):
    return subprocess.run([os.environ["SEISSOLC"], *map(str, arguments)], capture_output=True, text=True)


def same_bits(one, other):
    names = ["maps.h5", "energy.csv", *(f"receivers/{path.name}" for path in Path(one, "receivers").iterdir())]
    return len(names) > 2 and filecmp.cmpfiles(one, other, names, shallow=False)[0] == names


@contextmanager
def raises(kind, words=""):
    try:
        yield
    except kind as cause:
        assert words in str(cause), cause
    else:
        raise AssertionError(f"no {kind.__name__}")
