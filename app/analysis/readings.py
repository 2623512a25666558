"""The numbers that are compared: one measure per benchmark, over the runs of both sides."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.analysis import rowwise
from app.analysis.measures import Measure
from app.analysis.pairing import Pairing
from app.analysis.rowwise import Floats, Mask
from app.analysis.strays import stray_runs
from app.analysis.uncertainty import Sample
from app.tables.groups import Codes


class Reading(NamedTuple):
    """One side: its sample, and per benchmark its median and the number of runs in that."""

    sample: Sample
    median: Floats
    runs: Floats


class Readings(NamedTuple):
    """`measure` indexes the candidates. `other_trials` marks times that were left out."""

    base: Reading
    new: Reading
    measure: Codes
    sign: Floats
    other_trials: Mask

    @property
    def cost_sign(self) -> Floats:
        """A counter of unknown direction is weighed as if lower were better."""
        return np.where(self.sign == 0, 1.0, self.sign)

    @property
    def ratio(self) -> Floats:
        """New over base. Equal medians give 1; else both must be above zero."""
        before, after = self.base.median, self.new.median
        with np.errstate(over="ignore"):
            ratio = rowwise.quotient(after, before)
        ratio = np.where(np.isfinite(ratio) & (ratio > 0), ratio, np.nan)
        return np.where(before == after, 1.0, ratio)


def take_readings(pairing: Pairing, measures: Sequence[Measure], *, is_history: bool) -> Readings:
    """Each benchmark gets the first of `measures` that both sides have, else that one side has."""
    ran = pairing.has("status", "ok")
    matrices = np.array([np.where(ran, pairing.numbers(m.column), np.nan) for m in measures])
    is_time = np.array([measure.is_time for measure in measures])
    # A counter may well be zero, but a time or a rate of zero is no measurement.
    if measures[0].is_built_in:
        matrices[~(matrices > 0)] = np.nan
    sides = [pairing.split(~np.isnan(matrix)) for matrix in matrices]
    chosen = np.argmax([base.any(axis=1) * 1 + new.any(axis=1) for base, new in sides], axis=0)
    values = matrices[chosen, np.arange(len(chosen))]

    latest = rowwise.last(~np.isnan(values))
    unlike = (pairing.trials != pairing.trials[latest][:, None]) & is_time[chosen][:, None]
    other_trials = (unlike & ~np.isnan(values)).any(axis=1)
    values[unlike] = np.nan

    sign = np.array([measure.sign for measure in measures], np.float64)[chosen]
    costs = rowwise.logarithms(values) * np.where(sign == 0, 1, sign)[:, None]
    spreads, counts = pairing.numbers("spread"), pairing.numbers("count")
    # Old aggregates give a spread but no count, and a spread takes two values at least.
    counts = np.fmax(counts, np.where(np.isnan(spreads), 1, 2))
    base, new = zip(*map(pairing.split, (values, costs, spreads, counts)), strict=True)
    return Readings(
        _reading(*base, in_time_order=is_history),
        _reading(*new, in_time_order=False),
        chosen,
        sign,
        other_trials,
    )


def _reading(
    values: Floats, costs: Floats, spreads: Floats, counts: Floats, *, in_time_order: bool
) -> Reading:
    strays = stray_runs(costs, in_time_order=in_time_order)
    sample = Sample(np.where(strays, np.nan, costs), spreads, counts)
    return Reading(sample, rowwise.median(np.where(strays, np.nan, values)), rowwise.count(values))
