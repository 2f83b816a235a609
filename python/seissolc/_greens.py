"""Green's functions: seismograms for any source at once, and the moment tensor that fits observed ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._native import InputError
from ._results import Results, Run, Runs
from ._sensors import Sensors
from ._streams import refuse_gaps

if TYPE_CHECKING:
    import obspy

    from ._simulation import Events, Folder, Simulation

_COMPONENTS = ("xx", "yy", "zz", "xy", "yz", "xz")
_UNIT = 1e15  # N m


@dataclass(frozen=True)
class MomentTensor:
    """A fit by least squares."""

    components: dict[str, float]
    """xx to xz in N m, as the key `moment_tensor` takes them for the same source."""
    residual: float
    """The squared misfit over that of a tensor of zeros."""


class Greens(Results):
    """The Green's functions of a simulation's model and receivers, from `Simulation.make_greens` or `open_greens`."""

    def __init__(self, simulation: Simulation, folder: Path) -> None:
        super().__init__(folder)
        self._simulation = simulation

    def _write(self, simulation: Simulation, output: Folder, inputs: Path | None = None) -> Run | Runs:
        with simulation._job({"greens": self.folder, "output": output}, inputs) as job:
            return job.run()

    def run(self, events: Events | None, output: Folder) -> Run | Runs:
        """Writes the seismograms of the config's sources, of an event, or of each of a catalogue to a folder."""
        return self._write(self._simulation._with_events(events), output)

    def stream(self, event: Events | None = None, quantity: str = "velocity") -> obspy.Stream:
        """The seismograms of one event, as `Run.stream` gives them. It keeps no file."""
        simulation = self._simulation._one(event).set(
            {"output.seismograms": {"formats": ["hdf5"], "quantities": [quantity]}}
        )
        with simulation._ranks.scratch() as scratch:
            run = self._write(simulation, scratch / "out", scratch)
            if isinstance(run, Runs):
                raise InputError("the config's sources have 'event: each'; call run, or give one event")
            return simulation._ranks.on_first(lambda: run.stream(quantity))

    def moment_tensor(
        self,
        observed: obspy.Stream,
        source: Mapping[str, Any],
        quantity: str = "velocity",
        process: Callable[[obspy.Trace], obspy.Trace] | None = None,
    ) -> MomentTensor:
        """The tensor that fits the traces best, for an item of `sources` that has only a place and a time function.

        The traces are in SI units, and count where the synthetics span them. Each points along its `stats.azimuth` and
        `stats.dip`, or else as its SAC header or its channel's last letter says. `process`, such as a filter, is
        applied to a copy of each, and to each synthetic at the same times.
        """
        if len(observed) == 0:
            raise InputError("the stream is empty; give the observed traces")
        units = [Sensors(self.stream({**source, "moment_tensor": {name: _UNIT}}, quantity)) for name in _COMPONENTS]
        rows = []
        for whole in observed:
            traces = [unit.along(whole) for unit in units]
            span = traces[0].stats
            datum = whole.slice(span.starttime, span.endtime - span.delta, nearest_sample=False).copy()
            refuse_gaps(datum)
            if len(datum) == 0:
                raise InputError(f"{whole.id}: has no sample within the synthetics; check the source's origin_time")
            for trace in traces:
                start = max(datum.stats.starttime, span.starttime, key=lambda time: time.ns)
                trace.interpolate(datum.stats.sampling_rate, "lanczos", start, len(datum), a=20)
            rows.append(np.transpose([(process(t) if process is not None else t).data for t in (*traces, datum)]))
        table = np.concatenate(rows)
        found, _, rank, _ = np.linalg.lstsq(table[:, :-1], table[:, -1], rcond=1e-6)
        if rank < len(_COMPONENTS):
            raise InputError("these traces do not determine all six components; add stations or directions")
        residual = np.sum((table[:, :-1] @ found - table[:, -1]) ** 2) / np.sum(table[:, -1] ** 2)
        return MomentTensor(dict(zip(_COMPONENTS, (_UNIT * found).tolist(), strict=True)), float(residual))

    def __repr__(self) -> str:
        return f"<seissolc.Greens folder: {self.folder}>"
