"""usage: examples.py CMAKE BUILD [PAGE]...

Runs the fenced blocks of the manual's pages, in their order. Each page gets a folder that looks like the checkout after
a build and an installation. shrink.py makes the runs small, and inputs.py makes what the blocks take for granted.
"""

import contextlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import traceback
import warnings
from pathlib import Path

import inputs
import pages
import shrink
from pages import SOURCE

# A command that begins so is only checked for its syntax. Every other command must run.
NOT_RUN = {
    r"scripts/(demo|test|build|package)|cmake (-S|--preset|--install)": "it builds or tests the whole project",
    r"scripts/install-|sudo apt|tar -xf build-package": "it installs packages; the test `package` makes the .deb",
    r"pip |rattler-build|conda |spack ": "it fetches packages, and builds everything again",
    r"containers/": "it needs Apptainer",
    r"srun|sbatch": "it needs Slurm; the test `package` runs the job script with mocks",
    r"scripts/gpu-check": "it needs a card; the tests rehearse it on the stand-in",
    r"\S*python scripts/gpu-counts": "it needs nvcc; the test `gpu_counts` runs it",
    r"gdal_translate": "it needs GDAL's programs",
    r"(\S*python )?bench/": "it measures for minutes, and most need another solver",
    r"build/tests/|cd .*tests/accuracy/": "it runs tests that CTest has too",
}

# What a shrunk run needs in the text of a command.
REWRITES = {
    r"mpirun -n \d+( --map-by \S+)?": f"{os.environ['MPIRUN']} 2",
    r"--groups \d+": "--groups 2",
    r"order=\d": f"order={shrink.ORDER}",
    r"--seconds \d+": "--steps 2",
    r"scripts/loh\.py": "scripts/loh.py --tolerance inf",
}

# What the pages say that a block prints, by a piece of its text.
PRINTS = {
    "./first": "-20 -10 30\n",
    'print(results["length"], shortest)': "[3. 4. 5.] [3. 3. 4.]\n",
    "for scale in (1, 2)": "[3. 4. 5.]\n[ 6.  8. 10.]\n",
}


INCLUDES = ("src", "src/io", "src/model", "tensorgen/runtime")
CMAKE, BUILD = sys.argv[1], Path(sys.argv[2])
HOME = Path.cwd()
PREFIX = HOME / "moved tree"


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=200).stdout


def install():
    """Sets up this process, and so those that it starts, to use a moved installation."""
    run(CMAKE, "--install", BUILD, "--prefix", HOME / "new")
    (HOME / "new").rename(PREFIX)
    (HOME / ".local").symlink_to(PREFIX)
    programs = HOME / "build/bin"
    programs.mkdir(parents=True)
    (programs / "tensorgen").symlink_to(PREFIX / "bin/tensorgen")
    for program in (PREFIX / "bin/seissolc", BUILD / "bin/scaling-model"):
        command = shlex.join([sys.executable, shrink.__file__, str(program)])
        (programs / program.name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (programs / program.name).chmod(0o755)
    packages = [str(folder) for folder in PREFIX.glob("lib*/*/python")]
    sys.path[:0] = packages
    os.environ.setdefault("MPLCONFIGDIR", str(BUILD / "matplotlib"))
    os.environ.update(
        HOME=str(HOME),
        PREFIX=str(PREFIX),
        PATH=os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]),
        PYTHONPATH=os.pathsep.join(packages),
        LIBRARY_PATH=str(next(PREFIX.rglob("libtensorgen_runtime.a")).parent),
        MPLBACKEND="agg",
    )


def make_checkout(page):
    folder = HOME / "pages" / Path(page).stem
    for name in ("configs", "examples", "kernels"):  # Those in which files are changed.
        shutil.copytree(SOURCE / name, folder / name, ignore=shutil.ignore_patterns("out", "out-*"))
    for name in ("bench", "meshes", "scripts", "tensorgen"):
        (folder / name).symlink_to(SOURCE / name)
    (folder / "build").symlink_to(HOME / "build")
    return folder


def commands(script):
    """Splits it after each line that ends a command."""
    command = ""
    for line in script.splitlines(keepends=True):
        command += line
        if not line.endswith("\\\n") and subprocess.run(["bash", "-nc", command], capture_output=True).returncode == 0:
            yield command
            command = ""
    assert not command, f"the shell cannot read: {command}"


def is_run(command):
    program = re.sub(r"^(\w+=('[^']*'|\S*) +)*", "", command)
    if not any(re.match(pattern, program) for pattern in NOT_RUN):
        return True
    first = program.split()[0]
    assert "/" not in first or first.startswith("build") or (SOURCE / first).exists(), f"there is no {first}"
    return False


def shrink_configs(example):
    """For the library, which shrink.py cannot stand before."""
    for name in re.findall(r"""["']([\w/]+\.yaml)["']""", example):
        assert Path.cwd() in Path(name).resolve().parents, f"{name} is not a copy"
        shrink.shrink_file(Path(name))


def run_shell(block, _):
    script = "".join(filter(is_run, commands(block.text)))
    inputs.make_files(script)

    for pattern, replacement in REWRITES.items():
        script = re.sub(pattern, replacement, script)
    return run("bash", "-eo", "pipefail", "-c", script)


def run_python(block, names):
    inputs.make_files(block.text)
    shrink_configs(block.text)
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        exec(compile("\n" * block.line + block.text, block.page, "exec"), names)
    return printed.getvalue()


def run_yaml(block, _):
    """Checks the block as it is written, in `configs`, with the keys that it lacks from a config that suits it."""
    os.chdir("configs")
    given = re.findall(r"^(\w+):", block.text, re.MULTILINE)
    rest = {key: value for key, value in inputs.config_for(block.text).items() if key not in given}
    config = block.text + "".join(f"{key}: {json.dumps(value)}\n" for key, value in rest.items())
    Path("example.yaml").write_text(config)
    inputs.make_files(config)
    if "adjoint" not in given:
        return run("seissolc", "example.yaml", "--check")
    data = f"data-{block.line}"
    run("seissolc", "example.yaml", "--output", data)
    return run("seissolc", "adjoint", "example.yaml", "--check", "--data", data)


def run_tensorgen(block, _):
    """A file for the folder `kernels` is a term, which is joined to the others as architecture.md says."""
    inputs.make_files(block.text)
    program = Path(block.file_name or "example.tg")
    program.write_text(block.text)
    if program.parent.name != "kernels":
        return run("tensorgen", program)
    proc, group = (re.search(rf"{kind} (\w+)", block.text)[1] for kind in ("proc", "group"))
    terms = Path("kernels/terms.tg").read_text()
    terms, calls = re.subn(r"proc terms_before_prediction.*", rf"\g<0> {proc}(state);", terms)
    terms, groups = re.subn(r"group terms_splitting\(", rf"\g<0>{group}; ", terms)
    assert calls == groups == 1, "terms.tg is not as the page says"
    Path("kernels/terms.tg").write_text(f'include "{program.name}";\n{terms}')
    return run("tensorgen", "kernels/waves.tg", f"-Dorder={shrink.ORDER}")


def run_c(block, _):
    """A part of our sources is compiled. A program is run, unless it is a file that later commands build."""
    compiler = ["cc", "-std=gnu11", "-Wall", "-Werror", "example.c"]
    Path("example.c").write_text(block.text)
    if "int main(" not in block.text:
        return run(*compiler, "-fsyntax-only", *(f"-I{SOURCE}/{folder}" for folder in INCLUDES))
    if block.file_name is not None:
        return Path("example.c").rename(block.file_name)
    shrink_configs(block.text)
    lib = Path(os.environ["LIBRARY_PATH"])
    includes = [f"-I{PREFIX}/include", f"-I{lib}/tensorgen/include"]
    archives = ["-Wl,--start-group", *lib.glob("tensorgen/*.a"), "-Wl,--end-group"]
    run(*compiler, *includes, *archives, "-lseissolc", "-lm", f"-Wl,-rpath,{lib}", "-o", "example")
    return run("./example")


def run_cmake(block, _):
    """Only configures the project, since the test `package` builds one."""
    inputs.make_files(block.text)
    Path("CMakeLists.txt").write_text(block.text)
    return run(CMAKE, "-S", ".", "-B", f"cmake-{block.line}", f"-DCMAKE_PREFIX_PATH={PREFIX}")


def read_json(block, _):
    json.loads(block.text if block.text.startswith("{") else f"{{{block.text}}}")


def read_text(block, _):
    """What a program prints, the lines of a data file, or a synopsis."""
    command = re.search(r"^\S*(seissolc|tensorgen|mpirun|scripts/\S+) ", block.text, re.MULTILINE)
    assert command is None, "a block of commands needs the language sh"


RUNNERS = {
    "sh": run_shell,
    "python": run_python,
    "yaml": run_yaml,
    "tg": run_tensorgen,
    "c": run_c,
    "cmake": run_cmake,
    "json": read_json,
    "text": read_text,
    "": read_text,
}


def run_page(page):
    """Returns the number of blocks that failed."""
    blocks, names, failures = pages.blocks(page), {}, 0
    folder = make_checkout(page) if blocks else None
    for block in blocks:
        os.chdir(folder)
        try:
            assert block.language in RUNNERS, f"nothing runs the language {block.language}"
            printed = RUNNERS[block.language](block, names)
            for piece, expected in PRINTS.items():
                assert piece not in block.text or printed == expected, f"it prints {printed!r}"
        except subprocess.CalledProcessError as failure:
            print(f"{block}: {shlex.join(map(str, failure.cmd))}\n{failure.stderr}", flush=True)
            failures += 1
        except Exception:
            print(f"{block}: {traceback.format_exc()}", flush=True)
            failures += 1
    return failures


def main():
    install()
    failures = sum(map(run_page, sys.argv[3:] or pages.manual()))
    every_block = [block.text for page in pages.manual() for block in pages.blocks(page)]
    for piece in PRINTS:
        assert any(piece in text for text in every_block), f"no block has {piece}"
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
