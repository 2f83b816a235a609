"""tensorgen itself, on programs of many kernels and on one long kernel."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure.features.feature import Command, Feature, PythonCall, Trial
from measure.programs import SEISSOLC

BACKENDS = ("simd", "libxsmm", "cuda", "hip", "reference")
DECLARATIONS = "batched q[4, 10], gain[4, 4];\npool sent[4, 10];\nmap face[2];\n"
ACCESSES = "readwrite q; read gain; read sent via face"


def step(n: int) -> tuple[str, str]:
    """A sparse matrix of its own, and statements that use it as a flux would."""
    matrix = f"const m{n}[i in 0..9, j in 0..9] = cos(i * j + {n}) > 0.3 ? sin(i + 2 * j + {n}) : 0;\n"
    statements = (
        f"  let jump{n}[c, i] = sent(face[{n % 2}])[c, i] - q[c, i];\n"
        f"  q[c, i] += gain[c, d] * m{n}[i, j] * jump{n}[d, j];\n"
    )
    return matrix, statements


def many_kernels(folder: Path, count: int) -> Path:
    steps = enumerate(map(step, range(count)))
    kernels = (f"{matrix}kernel k{n}({ACCESSES}) {{\n{statements}}}\n" for n, (matrix, statements) in steps)
    (folder / "program.tg").write_text(DECLARATIONS + "".join(kernels))
    return folder / "program.tg"


def long_kernel(folder: Path, count: int) -> Path:
    matrices, statements = ("".join(texts) for texts in zip(*map(step, range(count)), strict=True))
    (folder / "program.tg").write_text(f"{DECLARATIONS}{matrices}kernel k0({ACCESSES}) {{\n{statements}}}\n")
    return folder / "program.tg"


def translation(write: Callable[[Path, int], Path], backend: str, folder: Path, size: int) -> Trial:
    options = ("--backend", backend, "--arch", "avx2" if backend in ("simd", "libxsmm") else "portable")
    return Trial(Command((SEISSOLC.with_name("tensorgen"), write(folder, size), *options, "-o", "program.c")))


def compile_call(source: Path, is_cached: bool) -> Callable[[], object]:
    import tensorgen

    call = partial(tensorgen.compile, source, cache="cache")
    if is_cached:
        call()
    return call


def compilation(is_cached: bool, folder: Path, size: int) -> Trial:
    return Trial(PythonCall(compile_call, (many_kernels(folder, size), is_cached)))


def kernel_call(source: Path, elements: int) -> Callable[[], object]:
    import numpy as np

    import tensorgen

    random = np.random.default_rng(1)
    shapes = {"q": (elements, 4, 10), "gain": (elements, 4, 4), "sent": (elements, 4, 10)}
    arrays = {name: random.normal(size=shape) for name, shape in shapes.items()}
    face = random.integers(elements, size=(elements, 2))
    return partial(tensorgen.compile(source, cache="cache")["k0"], face=face, **arrays)


def call_on_arrays(folder: Path, size: int) -> Trial:
    return Trial(PythonCall(kernel_call, (many_kernels(folder, 1), size)))


FEATURES = [
    *(Feature(f"Kernels to {b}", 100, "kernels", partial(translation, many_kernels, b)) for b in BACKENDS),
    *(Feature(f"One kernel to {b}", 30, "fluxes", partial(translation, long_kernel, b)) for b in BACKENDS[:-1]),
    # It reuses no temporary, and so refuses a longer one.
    Feature("One kernel to reference", 15, "fluxes", partial(translation, long_kernel, "reference")),
    Feature("compile, with the C compiler", 5, "kernels", partial(compilation, False)),
    Feature("compile, from the cache", 5, "kernels", partial(compilation, True)),
    Feature("A kernel's call on NumPy's arrays", 30_000, "elements", call_on_arrays),
]
