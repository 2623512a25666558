"""Scripts that show the speed and memory targets. Run one as `python -m benchmarks.NAME`."""
