"""Two sides in, one judged row per benchmark out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.analysis import verdicts
from app.analysis.contexts import context_differences, context_warnings, refuse_unlike_runs
from app.analysis.estimates import Estimates, Overall, estimate
from app.analysis.measures import Measure, candidates
from app.analysis.noise import ASSUMED_NOISE, ENOUGH_BENCHMARKS
from app.analysis.options import CompareOptions, GateOptions
from app.analysis.pairing import Pairing, pair
from app.analysis.readings import Readings, take_readings
from app.analysis.rowwise import Floats, Mask
from app.analysis.sides import Side
from app.analysis.statuses import STATUSES, VERDICTS
from app.analysis.strays import ENOUGH_RUNS
from app.analysis.uncertainty import Basis
from app.analysis.verdicts import Rule
from app.tables.where import parse_condition
from parsers import InputError, Limits
from parsers.errors import counted
from parsers.frames import stack
from parsers.results.columns import columns_from_name, free_name

# The columns that a comparison puts after those that name a benchmark.
FINDINGS = (
    *("measure", "base_median", "new_median", "change", "change_low", "change_high"),
    *("p_adjusted", "verdict", "reason", "gate", "speedup", "base_runs", "new_runs"),
)


class Comparison(NamedTuple):
    """`benchmarks` has the worst first. `overall` is about all of them together."""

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
    sides, varying = [], []
    for name, side, texts in (("base", base, options.base_where), ("new", new, options.new_where)):
        columns = side.table.column_names
        conditions = [parse_condition(text, columns) for text in texts]
        sides.append(side.keep(conditions, limits))
        if not sides[-1].table.num_rows:
            cause = f"no row meets {name}_where" if texts else "there are only complexity fits"
            raise InputError(f"the {name} side has no benchmarks: {cause}")
        refuse_unlike_runs(name, sides[-1])
        varying += [c.column for c in conditions if c.column in columns_from_name(columns)]
        varying += [c.column for c in conditions if c.column == "threads"]
    base, new = sides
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
    worst = max(parts, key=lambda each: each.overall.change)
    return worst._replace(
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
    findings = _numbers(readings, estimates, measures) | _words(pairing, rules, decided)
    table = pa.table(_names(pairing, bool(varying)) | {name: findings[name] for name in FINDINGS})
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


def _names(pairing: Pairing, is_of_variants: bool) -> dict[str, pa.Array]:
    """A key of the name that is called like a finding gives way, as to any promised column."""
    keys = columns_from_name(pairing.table.column_names)
    own = (*FINDINGS, "base_benchmark", "settings")
    names = {
        free_name(key, (*keys, *own), "arg_") if key in own else key: pairing.table[key]
        for key in (*keys, "name", "threads", "benchmark")
    }
    columns = {name: column.take(pairing.shown) for name, column in names.items()}
    if is_of_variants:
        in_base = np.arange(pairing.cells.shape[1]) < pairing.base_runs
        columns["base_benchmark"] = pairing.texts("benchmark", in_base)
    return columns


def _numbers(
    readings: Readings, estimates: Estimates, measures: Sequence[Measure]
) -> dict[str, pa.Array]:
    ends = np.array([estimates.low, estimates.high]) * readings.cost_sign
    with np.errstate(over="ignore"):
        numbers: dict[str, Floats] = {
            "base_median": readings.base.median,
            "new_median": readings.new.median,
            "change": np.where(np.isnan(estimates.change), np.nan, readings.ratio - 1),
            "change_low": np.expm1(ends.min(axis=0)),
            "change_high": np.expm1(ends.max(axis=0)),
            "p_adjusted": estimates.p_adjusted,
            "speedup": np.where(readings.sign == 0, np.nan, np.exp(-estimates.change)),
        }
    return {name: pa.array(each, mask=~np.isfinite(each)) for name, each in numbers.items()} | {
        "measure": pa.array([measure.column for measure in measures]).take(readings.measure),
        "base_runs": pa.array(readings.base.runs.astype(np.int64)),
        "new_runs": pa.array(readings.new.runs.astype(np.int64)),
    }


def _words(pairing: Pairing, rules: Sequence[Rule], decided: np.ndarray) -> dict[str, pa.Array]:
    words = {
        name: pa.array([getattr(rule, name) for rule in rules], pa.string()).take(decided)
        for name in ("verdict", "gate", "reason")
    }
    in_new = np.arange(pairing.cells.shape[1]) >= pairing.base_runs
    message = pairing.texts("error_message", in_new & ~pairing.has_status("ok"))
    explained = pc.binary_join_element_wise(words["reason"], message.cast(pa.string()), ": ")
    return words | {"reason": pc.coalesce(explained, words["reason"])}


def _worst_first(rules: Sequence[Rule], decided: np.ndarray, change: Floats) -> np.ndarray:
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
