"""Compile tensor kernels at run time, and call them on NumPy arrays.

    import tensorgen

    program = tensorgen.compile("batched x[3], y; kernel norm(read x; write y) { y = sqrt(x[i] * x[i]); }")
    program["norm"](x=[[3, 4, 12]])["y"]  # array([13.])

The manual has the language in tensorgen.md, and this package in tensorgen-python.md.
"""

from ._cache import BuildError, cache_folder
from ._kernel import Argument, Kernel
from ._program import CompileError, Program, compile

__all__ = ["Argument", "BuildError", "CompileError", "Kernel", "Program", "cache_folder", "compile"]
