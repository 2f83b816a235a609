"""Runs programs on pinned threads, and takes their time and memory."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent.parent
SEISSOLC = Path(os.environ.get("SEISSOLC", BENCH.parent / "build/bin/seissolc")).resolve()

# Makes another program's malloc ask for huge pages, as we do.
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


class Failure(Exception):
    """Its text is for the user."""


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    cpu_seconds: float  # User and system.
    peak_bytes: int
    system_seconds: float


def find(root: Path, pattern: str) -> Path:
    found = {path.resolve() for path in root.rglob(pattern) if path.is_file() and os.access(path, os.X_OK)}
    if len(found) != 1:
        raise Failure(f"{root} holds {len(found)} programs named {pattern}; give a folder that holds one")
    return found.pop()


def run(
    *command: object, threads: int = 1, folder: Path | None = None, settings: Mapping[str, str] | None = None
) -> Finished:
    words = [str(word) for word in command]
    pinned = {"OMP_NUM_THREADS": str(threads), "OMP_PLACES": "cores", "OMP_PROC_BIND": "close"}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(
                words, cwd=folder, env={**os.environ, **pinned, **(settings or {})}, stdout=output, stderr=messages
            )
        except OSError as error:
            raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if child.returncode != 0:
            last = (output.readlines()[-10:] + messages.readlines())[-20:]
            raise Failure(f"{' '.join(words)} ended with status {child.returncode}:\n{''.join(last).rstrip()}")
        return Finished(output.read(), seconds, usage.ru_utime + usage.ru_stime, 1024 * usage.ru_maxrss, usage.ru_stime)


def run_for_json(*command: object, threads: int) -> dict[str, Any]:
    return dict(json.loads(run(*command, threads=threads).output))


def built(target: str) -> Path:
    """Brings a program of seissolc's build up to date."""
    run("cmake", "--build", SEISSOLC.parent.parent, "--target", target)
    return SEISSOLC.parent / target


def proxy(threads: int, **options: object) -> dict[str, Any]:
    words = [f"--{name}={value}" for name, value in options.items()]
    return run_for_json(SEISSOLC, "proxy", "--json", *words, threads=threads)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def parser_for(description: str | None, threads: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="SEISSOLC (default build/bin/seissolc) is the program, in its build folder.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if threads:
        cpus = len(os.sched_getaffinity(0))
        parser.add_argument("--threads", type=count, default=cpus, metavar="N", help="default: one for each CPU")
    return parser


def threads_text(threads: int) -> str:
    return "one thread" if threads == 1 else f"{threads} threads"


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print(f"{title}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
