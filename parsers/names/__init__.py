"""Benchmark names to columns."""
