"""Benchmarks: `python -m benchmarks DATA [TASK...]`."""
