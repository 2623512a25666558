"""A comparison for people to read: on a terminal, or as a pull request comment."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from app.analysis.statuses import VERDICTS
from app.analysis.verdicts import LARGE, WITHIN_NOISE
from app.analysis.views import View
from app.tables.writers.markdown import escape, write_markdown
from parsers.errors import counted
from parsers.results.columns import GIBIBYTES, GIGABYTES, NS_COLUMNS
from parsers.results.rows import NANOSECONDS

# Together these keep a report within the 65,536 characters of a GitHub comment.
_MOST_ROWS, _MOST_CONTEXT_ROWS, _MOST_WARNINGS, _LONGEST_TEXT = 40, 12, 8, 200
_UNITS = {GIGABYTES: "GB/s", GIBIBYTES: "GiB/s", "bytes_per_second": "B/s"}
_UNITS |= {"items_per_second": "items/s"}


def headline(view: View) -> str:
    return f"{view.outcome.status}: {view.outcome.reason}"


def sections(view: View) -> Iterator[str | pa.Table]:
    """Sentences, and tables of text. What did not change is only counted."""
    (totals,) = view.outcome.totals.to_pylist()
    if counts := [f"{totals[verdict]:,} {verdict}" for verdict in VERDICTS if totals[verdict]]:
        yield f"{', '.join(counts)}."
    if totals["compared"]:
        yield f"Geometric mean: {_mean(totals)}."
    rows = view.listed
    # A reader wants to see a large change even where it is the benchmark's habit.
    is_small = pc.less_equal(pc.abs(pc.log1p(rows["change"])), LARGE)
    swings = pc.and_(pc.equal(rows["reason"], WITHIN_NOISE), is_small).fill_null(False)
    notable = rows.filter(pc.invert(pc.or_(pc.equal(rows["verdict"], "unchanged"), swings)))
    if "settings" in rows.column_names and len(rows["settings"].unique()) == 1:
        notable = notable.drop_columns(["settings"])
    yield from _table([_row(row) for row in notable[:_MOST_ROWS].to_pylist()], len(notable))
    if hidden := pc.sum(swings).as_py():
        yield f"Not listed: {counted(hidden, 'inconclusive benchmark')} within the noise."
    if view.groups is not None and (names := view.groups.column_names[: -len(totals)]):
        groups = [
            {name: row[name] for name in names}
            | {"geometric mean": _mean(row), "benchmarks": row["compared"]}
            for row in view.groups[:_MOST_ROWS].to_pylist()
        ]
        yield from _table(groups, len(view.groups))
    differences = [
        {"context": row["key"], "base": row["base"], "new": row["new"]}
        for row in view.context[:_MOST_CONTEXT_ROWS].to_pylist()
    ]
    yield from _table(differences, len(view.context))


def markdown_report(view: View) -> bytes:
    parts = [f"### {escape(_short(view.subject))} {escape(_short(headline(view), 2))}\n"]
    for section in sections(view):
        if isinstance(section, str):
            parts.append(f"{section}\n")
        else:
            parts.append(b"".join(write_markdown([section])).decode())
    if warnings := view.shaped.warnings:
        lines = [f"- Warning: {escape(_short(each, 2))}\n" for each in warnings[:_MOST_WARNINGS]]
        if len(warnings) > len(lines):
            lines.append(f"- {counted(len(warnings) - len(lines), 'more warning')}\n")
        parts.append("".join(lines))
    # In a comment, `@name` would notify someone, and no backslash prevents that.
    return "\n".join(parts).replace("@", "@\N{WORD JOINER}").encode(errors="replace")


def _table(rows: list[dict[str, Any]], total: int) -> Iterator[str | pa.Table]:
    if rows:
        cells = {name: [_short(row[name]) for row in rows] for name in rows[0]}
        yield pa.table({name: texts for name, texts in cells.items() if any(texts)})
    if total > len(rows):
        yield f"And {total - len(rows):,} more; the CSV has them all."


def _row(row: dict[str, Any]) -> dict[str, str]:
    low, high = _percent(row["change_low"]), _percent(row["change_high"])
    return {
        "benchmark": row["benchmark"],
        "settings": row.get("settings", ""),
        "verdict": row["verdict"],
        "change": _percent(row["change"]),
        "95% interval": f"{low} to {high}" if low and high else "",
        "base": _amount(row["base_median"], row["measure"]),
        "new": _amount(row["new_median"], row["measure"]),
        "reason": row["reason"],
    }


def _mean(row: dict[str, Any]) -> str:
    speedup = "" if row["speedup"] is None else f"speedup {row['speedup']:.3f}"
    return ", ".join(filter(None, (_percent(row["change"]), speedup)))


def _percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{fraction:+.1%}"


def _amount(value: float | None, measure: str) -> str:
    if value is None:
        return ""
    if measure not in NS_COLUMNS:
        return f"{value:.4g} {_UNITS.get(measure, '')}".rstrip()
    factor, unit = max((f, unit) for unit, f in NANOSECONDS.items() if f <= max(value, 1))
    return f"{value / factor:.4g} {unit}"


def _short(value: object, lengths: int = 1) -> str:
    text, most = "" if value is None else str(value), lengths * _LONGEST_TEXT
    return text if len(text) <= most else f"{text[:most]}..."
