"""usage: kills.py KILLS [SEED]

Kills a run with SIGKILL at random moments and restarts it on changing numbers of ranks. Every file of its results must
then have the bytes of an unbroken run's, which wrote no checkpoints.
"""

import random
import sys
import time
from pathlib import Path

import launching

kills = int(sys.argv[1])
draw = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
end_time = 1.5 + 0.3 * kills
plain = launching.settings(f"end_time={end_time}")
restarting = [*plain, "--restart", *launching.settings("checkpoint.interval=0.11")]
launching.finish(launching.start("unbroken", *plain))


def last_start():
    path = Path("killed/as_run/stations.csv")
    return path.stat().st_mtime_ns if path.exists() else None


# A run is killed as it cuts its files back, as it writes a checkpoint, or at any point of a stride.
ranks = in_checkpoints = 0
for number, moment in enumerate(sorted(draw.uniform(0.2, end_time - 1) for _ in range(kills))):
    ranks = draw.choice([count for count in (1, 2, 3, 4) if count != ranks])
    earlier = last_start()
    process = launching.start("killed", *restarting, ranks=ranks)
    launching.wait_until(process, lambda earlier=earlier: last_start() != earlier)
    if number % 4 != 2:
        launching.wait_until(process, lambda moment=moment: launching.time_reached("killed") >= moment)
    if number % 4 == 1:
        launching.wait_until(process, Path("killed/.checkpoint.h5.part").exists)
    else:
        time.sleep(draw.uniform(0, 0.01))
    launching.kill(process)
    in_checkpoints += Path("killed/.checkpoint.h5.part").exists()
    print(f"killed {ranks} ranks at t = {launching.time_reached('killed'):.3f} s")

messages = launching.finish(launching.start("killed", *restarting, ranks=1 if ranks > 1 else 2))
assert "from the checkpoint at" in messages, messages
count = launching.expect_same_results("killed", "unbroken")
print(f"{count} files are the same after {kills} kills, of which {in_checkpoints} left a checkpoint half written")
