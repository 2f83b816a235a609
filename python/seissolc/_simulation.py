"""A config and the changes to it, and all that can be done with them."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _adjoint
from ._greens import Greens
from ._input_folder import InputFolder
from ._inputs import Keys, Translation, expand, is_events, source_item
from ._job import Check, Job, Options
from ._live import LiveRun
from ._native import InputError
from ._ranks import Ranks
from ._results import Run, Runs, misfit_of

if TYPE_CHECKING:
    import obspy
    import xarray as xr

Folder: TypeAlias = str | os.PathLike[str]
Events: TypeAlias = "obspy.core.event.Event | obspy.Catalog | Folder | Mapping[str, Any]"
Observed: TypeAlias = "obspy.Stream | Run | Runs | Folder | Sequence[obspy.Stream]"
Misfit: TypeAlias = "Callable[[obspy.Stream, Any], tuple[float, obspy.Stream]]"


class Simulation:
    """A config, with keys that replace or add to the file's as `--set` does. Nothing is read until it is used.

    A key's value is what YAML would hold, a NumPy array, a Path, or the Run whose folder is meant. In place of a file
    it may be an ObsPy Inventory, Event or Catalog, an xarray grid, or a function of position. None removes a key.

    `comm` is an mpi4py communicator. By default it is all ranks under mpirun, which then make each call together.
    `progress` turns the bar on or off. By default it shows on a terminal and in a notebook.
    """

    def __init__(self, config: Folder | None = None, *, comm: Any = None, progress: bool | None = None, **keys: Any):
        self._config = Path(config).absolute() if config is not None else None
        self._keys: Keys = list(expand(keys.items()))
        self._ranks = Ranks(comm)
        self._progress = progress

    @property
    def rank(self) -> int:
        """This process's number among those that run it, from 0."""
        return int(self._ranks.comm.rank) if self._ranks.comm is not None else 0

    def set(self, paths: Mapping[str, Any] | None = None, /, **keys: Any) -> Simulation:
        """A copy with more changes, as `set(order=4)` or `set({"materials.0.vs": 1800})`."""
        changed = copy.copy(self)
        changed._keys = [*self._keys, *expand([*(paths or {}).items(), *keys.items()])]
        return changed

    def check(self, events: Events | None = None, *, ranks: int | None = None, gpus: int | None = None) -> Check:
        """Reads all input, keeps no file, and tells what a run would take, here or on so many ranks or GPUs."""
        with self._ranks.scratch() as scratch:
            with self._with_events(events)._job({"ranks": ranks, "gpus": gpus}, scratch) as job:
                return job.check()

    def run(self, event: Events | None = None, *, output: Folder | None = None, restart: bool = False) -> Run:
        """Runs the config, with an event in place of its `sources` if one is given.

        The event is ObsPy's, a file, or an item of `sources` such as `{"file": event, "time_function": ...}`.
        `output` replaces the config's folder. Ctrl-C writes a checkpoint and raises KeyboardInterrupt, and `restart`
        goes on from there.
        """
        with self._one(event)._job({"output": output, "restart": restart}) as job:
            if job.number("is_catalogue"):
                job.take_back_inputs()
                raise InputError("the config's sources have 'event: each'; call run_each, or give one event")
            job.call("run")
            return Run(job.folder)

    def start(self, event: Events | None = None, *, output: Folder | None = None, restart: bool = False) -> LiveRun:
        """As `run`, but pauses before the first step, so that the cells and the waves can be looked at."""
        return LiveRun(self._one(event)._job({"output": output, "restart": restart}))

    def run_each(
        self, catalog: Events | None = None, *, output: Folder | None = None, restart: bool = False, groups: int = 1
    ) -> Runs:
        """Runs each event of a catalogue, or of the config's file of sources, on one mesh and `groups` at a time."""
        with self._each(catalog)._job({"output": output, "restart": restart, "groups": groups}) as job:
            job.call("run")
            return Runs(job.folder)

    def gradient(
        self,
        events: Events | None,
        observed: Observed | None,
        misfit: Misfit | None = None,
        *,
        output: Folder | None = None,
        groups: int | None = None,
    ) -> tuple[float, xr.Dataset]:
        """The misfit and its derivatives, for the config's sources, for one event, or summed over a catalogue.

        `observed` is a Stream, earlier results, or a folder as for `--data`. For a catalogue it may also be a Stream
        for each event. Without `misfit`, the config's key `adjoint` says how they are compared.

        `misfit(synthetic, observed)` is called for each event, on rank 0, with the velocities of a forward run. It
        returns its value, and a Stream a(t) with the synthetics' ids, such that a small change ds of them changes the
        value by the integral of a ds.
        """
        own = self._with_events(events)
        with own._read({"output": output})[0] as job:
            is_sum, folder, end_time = job.number("is_catalogue") == 1, job.folder, job.key("end_time")
        data = observed if not is_sum else _adjoint.by_event(source_item(events or {}).get("file"), observed, end_time)
        with self._ranks.scratch() as scratch:
            options: dict[str, Any] = {"output": folder, "groups": groups}
            if misfit is None:
                options["data"] = self._ranks.on_first(lambda: _adjoint.data_folder(data, is_sum, scratch))
            else:
                with own._job(options | {"output": folder / "synthetics"}) as job:
                    forward = job.run()
                value = self._ranks.on_first(lambda: _adjoint.compare(forward, data, misfit, scratch))
                options["adjoint-sources"] = scratch
            with own._job(options) as job:
                results = job.run()
        gradient = self._ranks.on_first(results.gradient)
        return (misfit_of(gradient) if misfit is None else value), gradient

    def make_greens(
        self, events: Events | None = None, *, output: Folder | None = None, restart: bool = False, groups: int = 1
    ) -> Greens:
        """Makes three runs for each receiver, for sources at the events' places or within the key `greens.grid`."""
        options: Options = {"make-greens": True, "output": output, "restart": restart, "groups": groups}
        with self._with_events(events)._job(options) as job:
            job.call("run")
            return Greens(self, job.folder)

    def open_greens(self, folder: Folder) -> Greens:
        """Those that were made earlier for the same model, here or by `seissolc greens`."""
        return Greens(self, Path(folder).absolute())

    def _one(self, event: Events | None) -> Simulation:
        return self if event is None else self.set(sources=event)

    def _each(self, catalog: Events | None) -> Simulation:
        return self._one(catalog).set({"sources.0.event": "each"})

    def _with_events(self, events: Events | None) -> Simulation:
        """A Catalog is one run for each event, unless an item says otherwise."""
        item = source_item(events) if events is not None else {}
        is_catalog = is_events(item.get("file")) and hasattr(item["file"], "events") and "event" not in item
        return self._each(events) if is_catalog else self._one(events)

    def _read(self, options: Options) -> tuple[Job, bool]:
        """A job whose objects have stand-ins for their files, and whether there are any."""
        draft = Translation(self._keys)
        return Job(self._config, draft.assignments, options, self._ranks, self._progress), draft.has_objects

    def _job(self, options: Options, inputs: Path | None = None) -> Job:
        """Rank 0 writes the objects to `inputs`, which is by default a folder of that name among the results."""
        draft, has_objects = self._read(options)
        if not has_objects:
            return draft
        with draft:
            folder = InputFolder(inputs or draft.folder / "inputs")
            try:
                assignments = self._ranks.on_first(lambda: Translation(self._keys, folder, draft.key).assignments)
                return Job(self._config, assignments, options, self._ranks, self._progress, folder)
            except BaseException:
                folder.take_back()
                raise
