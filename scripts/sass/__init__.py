"""Counts what one block of a generated kernel does, by following nvcc's machine code. Run scripts/gpu-counts."""
