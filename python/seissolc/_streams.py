"""Seismograms: from a results folder to ObsPy, and from ObsPy to the files of an adjoint run."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._native import InputError, Record, encode, expect, library
from ._sensors import AZIMUTHS, is_rotated

if TYPE_CHECKING:
    import obspy

_UNDATED_YEAR = 1971  # Before it, a trace's time is t, counted from 1970.


def _header(station: Mapping[str, str]) -> dict[str, Any]:
    header: dict[str, Any] = {
        "network": station.get("knetwk", ""),
        "station": station.get("kstnm") or station["name"],
        "location": station.get("khole", ""),
        "name": station["name"],
        "position": tuple(float(station.get(axis) or "nan") for axis in "xyz"),
    }
    return header | {name: float(station[name]) for name in ("longitude", "latitude") if station.get(name)}


def read(
    folder: Path, summary: Mapping[str, Any], stations: Iterable[tuple[int, Mapping[str, str]]], quantity: str
) -> obspy.Stream:
    """`stations` are rows of as_run/stations.csv, with their numbers."""
    import obspy

    start = obspy.UTCDateTime(summary.get("start_time") or summary.get("first_time") or 0)
    handle, record, traces = ctypes.c_void_p(), Record(), []
    expect(library.seissolc_records_open(encode(folder), handle))
    try:
        for row, station in stations:
            expect(library.seissolc_records_read(handle, row, encode(station["name"]), encode(quantity), record))
            values = np.empty((record.components, record.samples))
            ctypes.memmove(values.ctypes.data, record.values, values.nbytes)
            shared = _header(station) | {"units": record.unit.decode()}
            timing = {"delta": summary.get("sample_interval") or record.interval, "npts": record.samples}
            common = obspy.core.Stats(timing | {"starttime": start} | shared)
            for c, data in enumerate(values):
                # The constructor would copy and check each header again, and take most of the time.
                trace, stats = obspy.Trace.__new__(obspy.Trace), obspy.core.Stats.__new__(obspy.core.Stats)
                channel = record.channels[c].value.decode()
                vars(stats).update(vars(common), channel=channel, column=record.columns[c].decode())
                vars(stats).update(starttime=obspy.UTCDateTime(ns=start.ns))
                if channel[-1] in AZIMUTHS:
                    vars(stats)["azimuth"] = (AZIMUTHS[channel[-1]] + float(station.get("convergence") or 0)) % 360
                vars(trace).update(stats=stats, data=data)
                traces.append(trace)
    finally:
        library.seissolc_records_close(handle)
    return obspy.Stream(traces)


def refuse_gaps(trace: obspy.Trace) -> None:
    """Files and fits would drop the mask, and take what lies under it for data."""
    if np.ma.is_masked(trace.data):
        raise InputError(f"{trace.id}: has a gap; fill it, as with merge(fill_value=...), or leave the trace out")


def write_data(observed: obspy.Stream, folder: Path) -> None:
    """As SAC files, whose headers say what each trace is."""
    import obspy
    from obspy.io.sac import SACTrace

    folder.mkdir(exist_ok=True)
    for number, trace in enumerate(observed):
        refuse_gaps(trace)
        sac, stats = SACTrace.from_obspy_trace(trace), trace.stats
        if stats.starttime.year < _UNDATED_YEAR and "sac" not in stats:
            sac.reftime = obspy.UTCDateTime(0)
        if "azimuth" in stats and not is_rotated(stats):
            sac.cmpaz = stats.azimuth
        if "dip" in stats and not is_rotated(stats):
            sac.cmpinc = 90 + stats.dip
        steps = " ".join(stats.get("processing", ()))
        if "column" in stats and steps.count(": integrate(") != steps.count(": differentiate("):
            raise InputError(
                f"{trace.id}: was integrated or differentiated, so it is no longer {stats.column}; "
                "record the quantity that you want, and take it with run.stream"
            )
        if "column" in stats and not is_rotated(stats):
            sac.kuser1 = stats.column
        sac.write(str(folder / f"{number}.{trace.id.replace('/', '_')}.sac"))


def write_sources(sources: obspy.Stream, synthetic: obspy.Stream, first_time: float, folder: Path) -> None:
    """As CSV files, which lose no digit. Each trace has the id of the synthetic that it is the derivative by."""
    folder.mkdir(exist_ok=True)
    own = {trace.id: trace.stats for trace in synthetic}
    tables: dict[str, dict[str, Any]] = {}
    for trace in sources:
        refuse_gaps(trace)
        stats = own[trace.id]
        times = first_time + (trace.stats.starttime.ns - stats.starttime.ns) / 1e9 + trace.times()
        table = tables.setdefault(stats.name, {"t": times})
        if stats.column in table or not np.array_equal(table["t"], times):
            raise ValueError(f"{trace.id}: give each of a station's traces once, and all at the same times")
        table[stats.column] = trace.data
    for name, table in tables.items():
        rows = np.column_stack(list(table.values()))
        np.savetxt(folder / f"{name}.csv", rows, delimiter=",", header=",".join(table), comments="")
