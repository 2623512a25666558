"""Comparison, the gate and step changes. Pure: no web, database or GPU import.

SciPy takes over a second to load, so modules write `import scipy`, which loads a submodule on
its first use.
"""
