"""A small rocRAND-shaped run with synthetic timings, for the docs and the dashboard to offer."""

from importlib.resources import files

EXAMPLE = files(__name__).joinpath("results.json").read_text("utf-8")
