"""Where the time of a build goes."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from measure.programs import BENCH, run

HEADS = ["Part", "Files", "Seconds", "Share"]

# An output belongs to the first part whose pattern it matches.
PARTS = {
    "Generating kernels": r"/generated/.*\.(c|cu|hip)$",
    "Compiling kernels: reference": r"/generated/.*_reference\.c\.o$",
    "Compiling kernels: libxsmm": r"/generated/.*_libxsmm.*\.o$",
    "Compiling kernels: GPUs": r"/generated/.*_(cuda|hip).*\.o$",
    "Compiling kernels: simd, faces": r"/generated/faces_.*\.o$",
    "Compiling kernels: simd, cells": r"/generated/waves_.*\.o$",
    "Compiling tensorgen": r"^tensorgen/.*\.o$",
    "Compiling all else": r"\.o$",
    "Linking, and the rest": "",
}


def rows(folder: Path) -> Iterator[list[object]]:
    """From Ninja's log. A folder without one is built first, as scripts/build would but one job at a time."""
    log = folder / ".ninja_log"
    if not log.exists():
        run("cmake", "-S", BENCH.parent, "-B", folder, "-G", "Ninja")
        run("cmake", "--build", folder, "--parallel", 1)
    entries = [line.split("\t") for line in log.read_text().splitlines() if not line.startswith("#")]
    latest = {output: (int(end) - int(start), command) for start, end, _, output, command in entries}
    commands = {command: (output, ms) for output, (ms, command) in reversed(latest.items())}  # By their first outputs.
    files: Counter[str] = Counter()
    milliseconds: Counter[str] = Counter()
    for output, ms in commands.values():
        part = next(name for name, pattern in PARTS.items() if re.search(pattern, output))
        files[part] += 1
        milliseconds[part] += ms
    total = max(1, milliseconds.total())
    for part in filter(files.__contains__, PARTS):
        yield [part, files[part], f"{milliseconds[part] / 1000:.1f}", f"{milliseconds[part] / total:.1%}"]
    yield ["All", files.total(), f"{total / 1000:.1f}", ""]
