"""The columns of a comparison's `benchmarks` table."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.analysis.estimates import Estimates
from app.analysis.measures import Measure
from app.analysis.naming import naming_columns
from app.analysis.pairing import Pairing
from app.analysis.readings import Readings
from app.analysis.rowwise import Floats
from app.analysis.sides import PARTLY
from app.analysis.verdicts import Rule
from app.tables.groups import Codes

# The columns that a comparison puts after those that name a benchmark.
FINDINGS = (
    *("measure", "base_median", "new_median", "change", "change_low", "change_high"),
    *("p_adjusted", "verdict", "reason", "gate", "speedup", "base_runs", "new_runs"),
)


def name_columns(pairing: Pairing, *, is_of_variants: bool) -> dict[str, pa.Array]:
    own = (*FINDINGS, "base_benchmark", "settings")
    columns = naming_columns(pairing.table, pairing.shown, own)
    if is_of_variants:
        in_base = np.arange(pairing.cells.shape[1]) < pairing.base_runs
        columns["base_benchmark"] = pairing.texts("benchmark", in_base)
    return columns


def number_columns(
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


def word_columns(pairing: Pairing, rules: Sequence[Rule], decided: Codes) -> dict[str, pa.Array]:
    words = {
        name: pa.array([getattr(rule, name) for rule in rules], pa.string()).take(decided)
        for name in ("verdict", "gate", "reason")
    }
    in_new = np.arange(pairing.cells.shape[1]) >= pairing.base_runs
    has_message = ~pairing.has("status", "ok") | pairing.has("error_message", PARTLY)
    message = pairing.texts("error_message", in_new & has_message)
    explained = pc.binary_join_element_wise(words["reason"], message.cast(pa.string()), ": ")
    return words | {"reason": pc.coalesce(explained, words["reason"])}
