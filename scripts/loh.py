#!/usr/bin/env python3
"""Compares a run of configs/loh1.yaml or loh3.yaml with the reference seismograms. See docs/loh.md.

Exits with 1 if a receiver is further from the frequency-wavenumber solution than the tolerance.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Traces = NDArray[np.float64]  # A row for each of TIMES, and a column for each of COMPONENTS.

REFERENCE = Path(__file__).resolve().parent.parent / "reference"
RECEIVERS = ("r2", "r5", "r10")
COMPONENTS = ("vx", "vy", "vz")
INTERVAL = 0.01
TIMES = INTERVAL * np.arange(901)


def read(path: Path) -> Traces:
    try:
        table = np.genfromtxt(path, delimiter=",", names=True, ndmin=1)
        if len(table) < len(TIMES) or not np.allclose(table["t"][: len(TIMES)], TIMES):
            raise ValueError(f"needs a row every {INTERVAL} s from 0 to {TIMES[-1]} s")
        return np.column_stack([table[name][: len(TIMES)] for name in COMPONENTS])
    except (OSError, ValueError) as error:
        print(f"{path}: {error}", file=sys.stderr)
        sys.exit(2)


def misfit(traces: Traces, reference: Traces) -> float:
    """Relative L2, of the three components together."""
    return float(np.linalg.norm(traces - reference) / np.linalg.norm(reference))


def high_pass(traces: Traces) -> Traces:
    from scipy.signal import butter, sosfilt

    return np.asarray(sosfilt(butter(4, 0.3, "highpass", fs=1 / INTERVAL, output="sos"), traces, axis=0))


def print_published(name: str, traces: Traces, published: Traces) -> None:
    scale = float(np.sum(traces * published) / np.sum(published**2))
    print(
        f"r10  {name} against published: {misfit(traces, published):.2%}; "
        f"above 0.3 Hz {misfit(high_pass(traces), high_pass(published)):.2%}; "
        f"times the best scale, {scale:.3f}, {misfit(traces, scale * published):.2%}"
    )


def plot(path: Path, run: dict[str, Traces], fk: dict[str, Traces], published: Traces | None) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 6.5), layout="constrained")
    axes = figure.subplots(len(RECEIVERS), len(COMPONENTS), sharex=True, sharey="row", squeeze=False)
    for row, name in enumerate(RECEIVERS):
        axes[row, 0].set_ylabel(f"{name} ({misfit(run[name], fk[name]):.1%} off), m/s")
        for column, ax in enumerate(axes[row]):
            ax.plot(TIMES, fk[name][:, column], color="0.75", linewidth=3.5, label="frequency-wavenumber")
            ax.plot(TIMES, run[name][:, column], color="#0b5cad", linewidth=1.1, label="seissolc")
            if name == "r10" and published is not None:
                ax.plot(TIMES, published[:, column], "--", color="#d55e00", linewidth=1, label="published (PROSE)")
            ax.set_xlim(TIMES[0], TIMES[-1])
    for column, component in enumerate(COMPONENTS):
        axes[0, column].set_title(component)
        axes[-1, column].set_xlabel("time, s")
    figure.legend(*axes[-1, -1].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path, dpi=100)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=("loh1", "loh3"))
    parser.add_argument("output", type=Path, help="the run's output directory")
    parser.add_argument("--published", type=Path, metavar="DIR", help="a folder with published_r10_sigma0.2.csv")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the seismograms to this picture")
    parser.add_argument("--tolerance", type=float, default=0.02, help="default: %(default)s")
    given = parser.parse_args()

    run = {name: read(given.output / "receivers" / f"{name}.csv") for name in RECEIVERS}
    fk = {name: read(REFERENCE / given.case / f"fk_{name}_sigma0.2.csv") for name in RECEIVERS}
    published = read(given.published / "published_r10_sigma0.2.csv") if given.published else None
    for name in RECEIVERS:
        print(f"{name:4} run against frequency-wavenumber: {misfit(run[name], fk[name]):.2%}")
    if published is not None:
        print_published("run", run["r10"], published)
        print_published("frequency-wavenumber", fk["r10"], published)
    if given.plot:
        plot(given.plot, run, fk, published)
    return 0 if all(misfit(run[name], fk[name]) <= given.tolerance for name in RECEIVERS) else 1


if __name__ == "__main__":
    sys.exit(main())
