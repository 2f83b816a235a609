"""What nvcc makes of the update on sm_90, by scripts/gpu-counts. usage: check_counts.py TENSORGEN NVCC"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(os.environ["SOURCE_DIR"])
sys.path.insert(0, str(ROOT / "scripts"))
from sass.counts import Refusal, count_source, find_tool, print_counts  # noqa: E402

TENSORGEN, NVCC = sys.argv[1:]
os.environ["PATH"] = f"{Path(NVCC).parent}{os.pathsep}{os.environ['PATH']}"
NO_LEVERS = "--tune=prefetch=0,async=0,hold=0,interleave=0,merge=0,inline=0"


def count(program, *options, layers=None):
    subprocess.run([TENSORGEN, program, "--backend=cuda", "--output=kernels.cu", *options], check=True)
    counts = count_source(Path("kernels.cu"), "sm_90", layers=layers)
    print_counts(counts)
    return counts


def count_update(order, precision, kernels, *more, layers=None):
    """With the build's own options."""
    rows = [line.split() for line in (ROOT / "kernels/tuning/defaults.txt").read_text().splitlines()]
    row = next(row for row in rows if row[1:3] == [str(order), precision] and "sm_90".startswith(row[0]))
    options = [f"-Dorder={order}", "-Don_copy=1", f"--precision={precision}", f"--only={kernels}", f"--lanes={row[3]}"]
    return count(ROOT / "kernels/waves.tg", *options, *(f"--tune={word}" for word in row[4:]), *more, layers=layers)


def a_small_kernel_has_the_counts_found_by_hand():
    """y = 2 x on 100 entries, with 4 lanes and one warp, is 13 rounds: 12 full ones, and one of 16 threads."""
    Path("twice.tg").write_text("batched x[100], y[100]; kernel k(read x; write y) { y[i] = 2 * x[i]; }")
    plain = count("twice.tg", "--tune=threads=32,prefetch=0")["k"]
    assert plain.trips == 13
    assert plain.lanes_in_use == 400 / (13 * 32)
    # x and y are 25 lines each. Finding them takes a few more passes.
    assert 50 <= 4 * plain.cache_passes <= 60 and 0 < 4 * plain.shared_passes <= 4
    assert count("twice.tg", "--tune=threads=32")["k"].trips == 1


def the_update_meets_its_goals():
    update = count_update(6, "double", "elastic_update")["elastic_update"]
    assert update.trips <= 3 and update.passes <= 1200 and update.lanes_in_use >= 0.85
    assert update.stack_bytes == 0


def a_block_with_a_q_waits_only_once_more():
    plain = count_update(3, "double", "acoustic_update")["acoustic_update"]
    lossy = count_update(3, "double", "acoustic_update", layers={"mechanisms": 3})["acoustic_update"]
    assert lossy.passes > 1.2 * plain.passes and lossy.trips == plain.trips + 1


def other_updates_gain_too():
    for order, precision, kernels in [(4, "double", "elastic_update,acoustic_update"), (5, "single", "elastic_update")]:
        before = count_update(order, precision, kernels, NO_LEVERS)
        for name, after in count_update(order, precision, kernels).items():
            assert after.trips <= 3 < before[name].trips, name
            assert after.passes < before[name].passes and after.lanes_in_use >= before[name].lanes_in_use, name


try:
    find_tool("nvdisasm")
except Refusal as missing:
    print(f"Skipped: {missing}")
    sys.exit(77)
a_small_kernel_has_the_counts_found_by_hand()
the_update_meets_its_goals()
a_block_with_a_q_waits_only_once_more()
other_updates_gain_too()
