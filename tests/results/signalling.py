"""SIGUSR1 and SIGTERM, as batch systems send them, and checkpoints by the wall clock."""

import signal
from pathlib import Path

import launching

plain = launching.settings("end_time=4")
checkpoint = Path("out/checkpoint.h5")
launching.finish(launching.start("unbroken", *plain))
assert not Path("unbroken/checkpoint.h5").exists()

# SIGUSR1 leaves a checkpoint and the run goes on, until SIGTERM leaves a later one.
process = launching.start("out", *launching.settings("end_time=3.5"))
launching.wait_until(process, lambda: launching.time_reached("out") > 0)
process.send_signal(signal.SIGUSR1)
launching.wait_until(process, checkpoint.exists)
first, saved_at = checkpoint.read_bytes(), launching.time_reached("out")
launching.wait_until(process, lambda: launching.time_reached("out") > saved_at)
process.send_signal(signal.SIGTERM)
assert "stopped by SIGTERM" in launching.finish(process, 1)
assert checkpoint.read_bytes() != first and not Path("out/summary.json").exists()

# mpirun passes SIGUSR1 on to the ranks. They also extend the run.
stopped_at = launching.time_reached("out")
process = launching.start("out", *plain, "--restart", *launching.settings("checkpoint.on_usr1=stop"), ranks=2)
launching.wait_until(process, lambda: launching.time_reached("out") > stopped_at)
process.send_signal(signal.SIGUSR1)
assert "stopped by SIGUSR1" in launching.finish(process, 1)

by_clock = launching.settings("checkpoint={wall_interval: 0.01, at_end: false}")
launching.finish(launching.start("out", *plain, "--restart", *by_clock))
assert launching.summary("out")["restarts"] == 2 and launching.summary("out")["checkpoints"] > 3
launching.expect_same_results("out", "unbroken")
