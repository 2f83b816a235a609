"""The worked examples, at order 2."""

import os
import re
import subprocess
import sys
from pathlib import Path


def numbers_from(example, pattern, *options):
    script = Path(os.environ["SOURCE_DIR"], "examples/adjoint", f"{example}.py")
    command = [sys.executable, script, example, "--set", "order=2", *options]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    print(printed)
    return [float(number) for number in re.findall(pattern, printed)]


COARSE = ["--set", "mesh.box.layers.1.size=2000", "--set", "mesh.box.layers.0.size=2000"]
(error,) = numbers_from("moment_tensor", r"relative error (\S+)", *COARSE)
assert error < 0.01

# The source is found to a hundredth of a wavelength, from 900 m off.
place, time, tensor = numbers_from("locate", r"by (\S+) ", *COARSE)
assert place < 40 and time < 0.01 and tensor < 0.05

misfits = [1, *numbers_from("lbfgs", r"misfit (\S+)", *COARSE)]
assert len(misfits) == 6 and misfits == sorted(misfits, reverse=True) and misfits[-1] < 0.2

# A rise of all speeds by a share shortens the travel time by that share.
kernel, ray = numbers_from("kernel", r"(\S+) s\b", "--set", "mesh.box.layers.0.size=800")
assert abs(kernel / ray - 1) < 0.2 and Path("kernel/kernel.png").stat().st_size > 0
