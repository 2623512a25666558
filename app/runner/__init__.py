"""Measures random-number generators and reports them as Google Benchmark does."""
