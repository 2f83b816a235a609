"""The code of bench/compare and bench/roofline. See docs/performance.md."""
