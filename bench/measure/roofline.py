"""Measures this machine's arithmetic peak and memory bandwidth, and places each update kernel under them.

See docs/performance.md. The plot needs matplotlib.
"""

import re
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from .programs import BENCH, Failure, built, parser_for, print_table, proxy, run, run_for_json, threads_text

CELLS = 48_000
FLOPS_PER_THREAD = 1.2e10  # Of each timing: about half a second.
MECHANISMS = 3  # As in the proxy.

# The kernel that each medium of the proxy runs, and its colour in the plot.
MEDIA = {
    "acoustic": ("acoustic_update", "#009e73"),
    "elastic": ("elastic_update", "#0b5cad"),
    "anisotropic": ("anisotropic_update", "#cc79a7"),
    "viscoelastic": ("elastic_update", "#d55e00"),
}
MARKERS = {4: "s", 6: "o"}


@dataclass(frozen=True)
class Machine:
    threads: int
    peak: dict[str, float]  # GFLOP/s, by precision.
    reading: float  # GB/s.
    updating: float

    @property
    def bandwidth(self) -> float:
        return max(self.reading, self.updating)

    def roof(self, precision: str, intensity: float) -> float:
        return min(self.peak[precision], intensity * self.bandwidth)


@dataclass(frozen=True)
class Cost:
    flops: int
    instructions: int
    bytes: int


@dataclass(frozen=True)
class Kernel:
    medium: str
    order: int
    precision: str
    cost: Cost
    us: float

    @property
    def intensity(self) -> float:
        return self.cost.flops / self.cost.bytes

    @property
    def gflops(self) -> float:
        return 1e-3 * self.cost.flops / self.us


def measure_machine(threads: int) -> Machine:
    """A vector has twice as many lanes in single precision, at the same rate."""
    found = run_for_json(built("bench-machine"), threads=threads)
    peak = {"double": 1e-9 * found["double_flops"], "single": 2e-9 * found["double_flops"]}
    return Machine(threads, peak, 1e-9 * found["read_bytes"], 1e-9 * found["read_write_bytes"])


def cost_in(report: str, medium: str) -> Cost:
    """A kernel's row in tensorgen's report, plus the indented rows of the lists that the medium fills."""
    section = re.search(rf"^{MEDIA[medium][0]} .*\n(  .*\n)*", report, re.MULTILINE)
    if section is None:
        raise Failure(f"tensorgen's report has no {MEDIA[medium][0]}")
    weights = {MEDIA[medium][0]: 1}
    if medium == "viscoelastic":
        weights |= {"when mechanisms": 1, "each mechanisms": MECHANISMS}
    rows = re.findall(r"^ *(\S+(?: \S+)?) +(\d+) +(\d+) +(\d+)", section[0], re.MULTILINE)
    return Cost(*(sum(weights.get(row[0], 0) * int(row[column]) for row in rows) for column in (1, 2, 3)))


def measure_kernels(threads: int) -> list[Kernel]:
    tensorgen, source = built("tensorgen"), BENCH.parent / "kernels/waves.tg"
    kernels = []
    for precision, order in product(("double", "single"), MARKERS):
        report = run(tensorgen, source, f"-Dorder={order}", "--precision", precision, "--report").output
        for medium in MEDIA:
            cost = cost_in(report, medium)
            steps = round(threads * FLOPS_PER_THREAD / CELLS / cost.flops)
            timed = proxy(
                threads, order=order, precision=precision, medium=medium, backend="simd", elements=CELLS, steps=steps
            )
            if timed["flops_per_update"] != cost.flops:
                raise Failure(f"the proxy counts other flops than tensorgen for {medium} cells; build seissolc again")
            kernels.append(Kernel(medium, order, precision, cost, timed["us_per_update"]))
    return kernels


def row_of(k: Kernel, machine: Machine) -> list[object]:
    """An instruction that is not a multiply-add takes as long as one, so it counts as two flops of the peak."""
    memory = 1e-3 * k.cost.bytes / machine.bandwidth
    arithmetic = 2e-3 * k.cost.instructions / machine.peak[k.precision]
    share = k.gflops / machine.roof(k.precision, k.intensity)
    rates = [f"{k.intensity:.2f}", f"{k.gflops:.1f}", f"{share:.0%}"]
    return [k.medium, k.order, k.precision, *rates, *(f"{us:.3f}" for us in (k.us, memory, arithmetic))]


def plot(path: Path, machine: Machine, kernels: list[Kernel]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.4), layout="constrained")
    low, high = min(k.intensity for k in kernels) / 1.5, 2 * machine.peak["single"] / machine.bandwidth
    for ax, (precision, peak) in zip(figure.subplots(1, 2, sharey=True), machine.peak.items(), strict=True):
        corners = [low, peak / machine.bandwidth, high]
        ax.loglog(corners, [machine.roof(precision, x) for x in corners], color="0.3")
        for k in (k for k in kernels if k.precision == precision):
            label = f"{k.medium}, order {k.order}"
            ax.plot(k.intensity, k.gflops, MARKERS[k.order], color=MEDIA[k.medium][1], label=label)
        ax.set(title=f"{precision}: {peak:.0f} GFLOP/s, {machine.bandwidth:.0f} GB/s", xlabel="flops a byte")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(lambda x, _: f"{x:g}" if f"{x:.0e}"[0] in "25" else "")
        ax.grid(which="both", color="0.92")
    figure.axes[0].set_ylabel(f"GFLOP/s on {threads_text(machine.threads)}")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=100)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the roofline to this picture")
    given = parser.parse_args()
    try:
        machine = measure_machine(given.threads)
        kernels = measure_kernels(given.threads)
        print_table(
            f"On {threads_text(machine.threads)}: {machine.peak['double']:.0f} GFLOP/s in double, "
            f"{machine.reading:.1f} GB/s when reading, and {machine.updating:.1f} GB/s when writing back too.",
            ("Medium", "Order", "Precision", "Flops a byte", "GFLOP/s", "Of the roof", "us", "Memory", "Arithmetic"),
            (row_of(k, machine) for k in kernels),
        )
        if given.plot:
            plot(given.plot, machine, kernels)
    except (Failure, OSError, ImportError) as failure:
        print(f"bench/roofline: {failure}", file=sys.stderr)
        return 2
    return 0
