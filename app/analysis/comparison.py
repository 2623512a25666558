"""Two sides in, one judged row per benchmark out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.analysis import verdicts
from app.analysis.contexts import context_differences, context_warnings, refuse_unlike_runs
from app.analysis.estimates import Estimates, Overall, estimate
from app.analysis.findings import FINDINGS, name_columns, number_columns, word_columns
from app.analysis.measures import candidates
from app.analysis.noise import ASSUMED_NOISE, ENOUGH_BENCHMARKS
from app.analysis.options import CompareOptions, GateOptions
from app.analysis.pairing import pair, varying_columns
from app.analysis.readings import take_readings
from app.analysis.rowwise import Floats, Mask
from app.analysis.sides import Side
from app.analysis.statuses import STATUSES, VERDICTS
from app.analysis.strays import ENOUGH_RUNS
from app.analysis.uncertainty import Basis
from app.analysis.verdicts import Rule
from app.tables.groups import Codes
from app.tables.where import parse_condition
from parsers import InputError, Limits
from parsers.errors import counted
from parsers.frames import stack


class Comparison(NamedTuple):
    """`benchmarks` has the worst first. `overall` is the noise of all of them together."""

    benchmarks: pa.Table
    overall: Overall
    context: pa.Table
    threshold: float
    warnings: list[str]
    if_nothing_compared: str = "no benchmark has a value on both sides"
    subject: str = "Benchmarks"


def compare(
    base: Side, new: Side, value: str | None, options: CompareOptions, limits: Limits
) -> Comparison:
    """Compare two sides, or the variants that `base_where` and `new_where` pick from them."""
    sides, picked_by = [], []
    for name, side, texts in (("base", base, options.base_where), ("new", new, options.new_where)):
        columns = side.table.column_names
        conditions = [parse_condition(text, columns) for text in texts]
        sides.append(side.keep(conditions, limits))
        if not sides[-1].table.num_rows:
            cause = f"no row meets {name}_where" if texts else "there are only complexity fits"
            raise InputError(f"the {name} side has no benchmarks: {cause}")
        refuse_unlike_runs(name, sides[-1])
        # A condition that both sides share only filters.
        picked_by += [
            condition.column
            for text, condition in zip(texts, conditions, strict=True)
            if text not in options.base_where or text not in options.new_where
        ]
    base, new = sides
    varying = varying_columns(base, new, picked_by)
    if varying:
        # A variant that only some benchmarks have is no loss.
        options = options.model_copy(update={"allow_missing": True})
    return _judge(base, new, varying, value, options, limits, is_history=False)


def compare_with_history(
    history: Side, run: Side, value: str | None, options: GateOptions, limits: Limits
) -> Comparison:
    """Judge each series of `run` against its values in the earlier runs, which may be none."""
    return _judge(history, run, [], value, options, limits, is_history=True)


def merged(comparisons: Mapping[str, Comparison], limits: Limits) -> Comparison:
    """The comparisons of one file's series, by their `settings`, which become a column."""
    tables = [
        each.benchmarks.append_column(
            "settings", pa.repeat(pa.scalar(settings or None, pa.string()), len(each.benchmarks))
        )
        for settings, each in comparisons.items()
    ]
    rows = stack(tables, limits)
    rows = rows.select([*(name for name in rows.column_names if name not in FINDINGS), *FINDINGS])
    ranks = [
        pc.index_in(rows[name], pa.array(order))
        for name, order in (("verdict", VERDICTS), ("gate", STATUSES))
    ]
    parts = comparisons.values()
    noisiest = max(parts, key=lambda each: np.nan_to_num(each.overall.variance, nan=-1))
    return noisiest._replace(
        benchmarks=rows.take(np.lexsort(ranks)),
        context=pa.concat_tables(each.context for each in parts),
        warnings=list(dict.fromkeys(warning for each in parts for warning in each.warnings)),
    )


def _judge(
    base: Side,
    new: Side,
    varying: Sequence[str],
    value: str | None,
    options: GateOptions,
    limits: Limits,
    *,
    is_history: bool,
) -> Comparison:
    threshold = options.fraction()
    pairing = pair(base, new, varying, limits)
    measures = candidates(pairing.table, value, options)
    readings = take_readings(pairing, measures, is_history=is_history)
    rules = verdicts.presence_rules(
        pairing, allow_missing=options.allow_missing, is_history=is_history
    )
    rules += verdicts.ratio_rules(readings)
    compared = ~np.any([rule.applies for rule in rules], axis=0)
    change = np.where(compared, np.log(readings.ratio) * readings.cost_sign, np.nan)
    estimates = estimate(readings.base.sample, readings.new.sample, change, threshold)
    overall = estimates.overall
    if is_history:
        young = compared & (readings.base.runs < ENOUGH_RUNS)
        if (young == compared).all():
            overall = Overall()
        rules += verdicts.history_rules(readings, estimates, young, threshold)
    rules += verdicts.change_rules(readings, estimates, threshold)

    decided = np.argmax([rule.applies for rule in rules], axis=0)
    found = number_columns(readings, estimates, measures) | word_columns(pairing, rules, decided)
    names = name_columns(pairing, is_of_variants=bool(varying))
    table = pa.table(names | {name: found[name] for name in FINDINGS})
    order = _worst_first(rules, decided, change)
    if is_history:
        # What left the suite before the latest base run is old news.
        recent = pairing.cells[order, pairing.base_runs - pairing.latest :]
        order = order[(recent >= 0).any(axis=1)]
    context = context_differences(base, new)
    warnings = [*context_warnings(context, base, new)]
    if left_out := int(np.sum(compared & readings.other_trials)):
        warnings.append(f"{counted(left_out, 'time')} compared without the runs at other trials")
    if not is_history:
        warnings += _noise_warnings(estimates, compared)
    return Comparison(table.take(order), overall, context, threshold, warnings)


def _worst_first(rules: Sequence[Rule], decided: Codes, change: Floats) -> Codes:
    gate = np.array([STATUSES.index(rule.gate) for rule in rules])[decided]
    verdict = np.array([VERDICTS.index(rule.verdict) for rule in rules])[decided]
    # Among improvements, the greatest is the news.
    size = np.where(verdict == VERDICTS.index("improved"), change, -change)
    return np.lexsort((size, verdict, gate))


def _noise_warnings(estimates: Estimates, compared: Mask) -> Iterator[str]:
    yield from estimates.warnings
    few = f"fewer than {ENOUGH_BENCHMARKS} benchmarks"
    if (estimates.basis[compared] == Basis.ASSUMED).any():
        yield (
            f"with {few} and few runs, the noise between runs is assumed to be about "
            f"{ASSUMED_NOISE:.0%}; 3 or more runs a side would measure it"
        )
    if (estimates.basis[compared] == Basis.NOTHING).any():
        yield f"with {few}, each measured once a side, nothing shows the noise; use repetitions"
