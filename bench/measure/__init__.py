"""The code of bench/compare, bench/rivals and bench/roofline. See docs/performance.md."""
