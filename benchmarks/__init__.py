"""Figures beside their peers. Run each module with `python -m benchmarks.NAME`."""
