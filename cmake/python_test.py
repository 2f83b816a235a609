"""usage: python_test.py MODULE,... SCRIPT [ARGUMENT]...

Runs a test's script, or skips it if this Python lacks one of the modules.
"""

import importlib.util
import os
import sys

SKIPPED = 77


def main() -> None:
    missing = [name for name in sys.argv[1].split(",") if name and importlib.util.find_spec(name) is None]
    if missing:
        print(f"Skipped: {sys.executable} lacks {', '.join(missing)}. Run scripts/install-python, and configure again.")
        sys.exit(SKIPPED)
    os.execv(sys.executable, [sys.executable, *sys.argv[2:]])


if __name__ == "__main__":
    main()
