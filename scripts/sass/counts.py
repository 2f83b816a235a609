"""Compiles a source that tensorgen wrote for the cuda back end, and counts what a block of each kernel does."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .listing import Listing, read_listing
from .memory import WARP, Memory
from .warp import Tally, UnknownInstruction, Warp

RUNTIME = Path(__file__).resolve().parents[2] / "tensorgen" / "runtime"
MOST_LAYERS = 64
_DESCRIPTION = re.compile(r"tg_device_(\w+) = \{\(const void \*\)(\w+), (\d+), (\d+), .*, (\d+)\};")


class Refusal(Exception):
    pass


@dataclass
class Counts:
    """Passes, instructions and spilt bytes are for each element."""

    width: int
    threads: int
    shared_bytes: int
    registers: int
    stack_bytes: int
    spilt_bytes: float
    trips: int
    cache_passes: float
    shared_passes: float
    instructions: float
    lanes_in_use: float

    @property
    def passes(self) -> float:
        return self.cache_passes + self.shared_passes


def find_tool(name: str) -> str:
    """On the PATH, or among the CUDA tools that pip installed."""
    from_pip = Path(sysconfig.get_path("purelib")).glob("nvidia/*/bin")
    path = shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *map(str, from_pip)]))
    if path is None:
        raise Refusal(f"{name} was not found; it is part of the CUDA toolkit")
    return path


def disassemble(source: Path, arch: str, single: bool) -> Listing:
    """With the options of tensorgen_add_program."""
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder) / "kernels.cubin"
        options = [f"-arch={arch}", "-fmad=false", f"-ftz={str(single).lower()}", f"-I{RUNTIME}"]
        subprocess.run([find_tool("nvcc"), "-cubin", *options, source.resolve(), "-o", cubin], check=True)
        text = subprocess.run(
            [find_tool("nvdisasm"), "-ndf", cubin], check=True, stdout=subprocess.PIPE, text=True
        ).stdout
    return read_listing(text)


def run_block(warps: list[Warp]) -> int:
    """Returns the trips to device memory that the block waits for, one after another."""
    while True:
        at_barrier = [warp.run() for warp in warps]
        trips = max(warp.registers.trips for warp in warps)
        if not any(at_barrier):
            return trips
        for warp in warps:
            warp.registers.trips = trips


def number_lists(text: str, kernel: str, layers: dict[str, int]) -> dict[int, int]:
    """Gives the lists their numbers among the kernel's arguments, from the source's tables."""
    table = re.findall(rf'\{{"{kernel}", &\w+, \d+, (\w+),', text)
    rows = re.findall(rf"tg_argument {table[0]}\[\d+\] = \{{(.*?)\}};", text, re.DOTALL)[0] if layers else ""
    lists = {name: n for n, (name, kind) in enumerate(re.findall(r'"(\w+)", TG_(\w+)', rows)) if kind == "LIST"}
    if unknown := layers.keys() - lists.keys():
        raise Refusal(f"{kernel} has no list '{min(unknown)}'; its lists are {', '.join(lists) or 'none'}")
    return {lists[name]: count for name, count in layers.items() if count > 0}


def count_source(source: Path, arch: str, wanted: str = "", layers: dict[str, int] | None = None) -> dict[str, Counts]:
    """For the kernels whose names match `wanted`, and a block that has so many layers in these lists."""
    text = source.read_text()
    defined = {name: int(value) for name, value in re.findall(r"#define TG_(\w+)_BYTES (\d+)", text)}
    descriptions = [found for found in _DESCRIPTION.findall(text) if re.search(wanted, found[0])]
    if not descriptions or "launch.stage" in text:
        raise Refusal(f"{source} has no such fused kernel; give a source from `tensorgen --backend cuda`")
    listing = disassemble(source, arch, defined["REAL"] == 4)
    result = {}
    for name, function, threads, shared_bytes, halvings in descriptions:
        kernel = next(k for symbol, k in listing.kernels.items() if f"{len(function)}{function}" in symbol)
        memory, tally = Memory(listing, int(halvings), number_lists(text, name, layers or {})), Tally()
        trips = run_block([Warp(kernel, memory, tally, first) for first in range(0, int(threads), WARP)])
        width = defined["VECTOR"] // defined["REAL"] >> int(halvings)
        result[name] = Counts(
            width=width,
            threads=int(threads),
            shared_bytes=int(shared_bytes),
            registers=kernel.registers,
            stack_bytes=kernel.stack_bytes,
            spilt_bytes=tally.spilt_bytes / width,
            trips=trips,
            cache_passes=tally.cache_passes / width,
            shared_passes=tally.shared_passes / width,
            instructions=tally.instructions / width,
            lanes_in_use=tally.arithmetic_lanes / (WARP * max(tally.arithmetic, 1)),
        )
    return result


def print_counts(counts: dict[str, Counts]) -> None:
    row = "{:<24} {:>5} {:>7} {:>7} {:>9} {:>6} {:>5} {:>6} | {:>6} {:>6} {:>6} {:>12} {:>6}"
    print(f"{'':<24} {'for a block of threads':<52}| for an element")
    titles = "kernel width threads shared registers stack trips lanes passes L1 shared instructions spilt"
    print(row.format(*titles.split()))
    for name, c in counts.items():
        block = [c.width, c.threads, c.shared_bytes, c.registers, c.stack_bytes, c.trips, f"{c.lanes_in_use:.0%}"]
        element = [c.passes, c.cache_passes, c.shared_passes, c.instructions, c.spilt_bytes]
        print(row.format(name, *block, *map(round, element)))


def list_layers(setting: str) -> tuple[str, int]:
    name, count = setting.split("=")
    if int(count) not in range(MOST_LAYERS + 1):
        raise ValueError
    return name, int(count)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/gpu-counts", description=__doc__)
    parser.add_argument("source", type=Path, help="a generated .cu file")
    parser.add_argument("--kernels", default="update", metavar="REGEX", help="their names (default: %(default)s)")
    parser.add_argument("--arch", default="sm_90", choices=["sm_80", "sm_86", "sm_89", "sm_90"])
    parser.add_argument(
        "--list", action="append", default=[], type=list_layers, metavar="NAME=N", help="give a list N layers, not 0"
    )
    arguments = parser.parse_args()
    try:
        print_counts(count_source(arguments.source, arguments.arch, arguments.kernels, dict(arguments.list)))
    except (Refusal, OSError, UnicodeDecodeError, re.error) as error:
        print(f"gpu-counts: {error}", file=sys.stderr)
        return 2
    except UnknownInstruction as error:
        print(f"gpu-counts: cannot follow {error}; add it to scripts/sass", file=sys.stderr)
        return 1
    except subprocess.CalledProcessError as error:
        print(f"gpu-counts: {error.cmd[0]} failed", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
