"""usage: test_installed.py CMAKE BUILD

Installs tensorgen and its Python package, moves them, and runs the commands and the code of the manual's two pages.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(os.environ["SOURCE_DIR"]) / "docs"


def blocks(page: str, language: str) -> list[str]:
    found = re.findall(r"^```(\w*)\n(.*?)^```$", (DOCS / page).read_text(), re.DOTALL | re.MULTILINE)
    return [text for its_language, text in found if its_language == language]


def run(*command: str, **environment: str) -> str:
    return subprocess.check_output(command, env={**os.environ, **environment}, text=True, timeout=200)


def main() -> None:
    cmake, build = sys.argv[1:]
    run(cmake, "--install", f"{build}/tensorgen", "--prefix", os.path.abspath("new"))
    run(cmake, "--install", build, "--prefix", os.path.abspath("new"), "--component", "tensorgen_python")
    prefix = Path("new").rename("moved tree").absolute()
    lib = next(prefix.rglob("libtensorgen_runtime.a")).parent

    Path("smooth.tg").write_text(blocks("tensorgen.md", "tg")[0])
    Path("main.c").write_text(blocks("tensorgen.md", "c")[0])
    (commands,) = blocks("tensorgen.md", "sh")
    printed = run("sh", "-ec", commands, PREFIX=str(prefix), LIBRARY_PATH=str(lib))
    assert printed == "-20 -10 30\n", printed

    code = "".join(blocks("tensorgen-python.md", "python"))
    printed = run(sys.executable, "-c", code, PYTHONPATH=str(lib / "tensorgen/python"), TENSORGEN_CACHE="cache")
    assert printed == "[3. 4. 5.] [3. 3. 4.]\n[3. 4. 5.]\n[ 6.  8. 10.]\n", printed


if __name__ == "__main__":
    main()
