"""Which receiver an observed trace belongs to, and which way it points. An adjoint run has the same rules."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._native import InputError

if TYPE_CHECKING:
    import obspy

AZIMUTHS = {"E": 90.0, "N": 0.0}
_DIPS = {"Z": -90.0} | dict.fromkeys("ENXY12", 0.0)


def is_rotated(stats: Mapping[str, Any]) -> bool:
    """Towards a source. ObsPy leaves such a trace with the angles that it had before."""
    return stats["channel"][-1:] in ("R", "T", "L", "Q")


def _angles(trace: obspy.Trace) -> tuple[float, float]:
    """SEED's azimuth and dip, in radians: its own, or else its SAC header's, or else those of its channel's letter."""
    stats, letter, header = trace.stats, trace.stats.channel[-1:], trace.stats.get("sac", {})
    dip = stats.get("dip", header["cmpinc"] - 90 if "cmpinc" in header else _DIPS.get(letter))
    azimuth = 0 if dip in (-90, 90) else stats.get("azimuth", header.get("cmpaz", AZIMUTHS.get(letter)))
    if dip is None or azimuth is None or is_rotated(stats):
        raise InputError(f"{trace.id}: its direction is unknown; rotate it to E, N and Z, or set its azimuth and dip")
    if abs(dip) > 90 or letter in (AZIMUTHS if abs(dip) > 45 else ("Z",)):
        raise InputError(f"{trace.id}: a dip of {dip:g} does not suit it; it is -90 for up, 0 for level, 90 for down")
    return math.radians(azimuth), math.radians(dip)


class Sensors:
    """A run's traces of one vector, which are those along x, y and z of each receiver in turn."""

    def __init__(self, stream: obspy.Stream) -> None:
        self._by_station: dict[str, list[list[obspy.Trace]]] = {}
        for first in range(0, len(stream), 3):
            traces = stream.traces[first : first + 3]
            self._by_station.setdefault(traces[0].stats.station.upper(), []).append(traces)

    def _traces_of(self, datum: obspy.Trace) -> list[obspy.Trace]:
        """Networks must agree if both have one, and locations if the station has several."""
        network, location = datum.stats.network.upper(), datum.stats.location.upper()
        found = self._by_station.get(datum.stats.station.upper(), [])
        found = [own for own in found if not network or own[0].stats.network.upper() in ("", network)]
        if len(found) > 1:
            found = [own for own in found if own[0].stats.location.upper() == location]
        if len(found) != 1:
            raise InputError(f"{datum.id}: no one receiver has these codes; see as_run/stations.csv, or leave it out")
        return found[0]

    def along(self, datum: obspy.Trace) -> obspy.Trace:
        """The motion of the datum's receiver in the datum's direction."""
        x, y, z = self._traces_of(datum)
        azimuth, dip = _angles(datum)
        level = sum(trace.data * math.cos(azimuth - math.radians(trace.stats.azimuth)) for trace in (x, y))
        along = z.copy()
        along.data = math.cos(dip) * level - math.sin(dip) * z.data
        return along
