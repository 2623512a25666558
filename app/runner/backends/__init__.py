"""Where benchmarks run (a machine) and what they call there (generators)."""
