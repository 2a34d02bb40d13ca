"""Measures tenzi-pi beside the usual ways of doing the same. Run `python -m benchmarks`."""
