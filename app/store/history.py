"""The results of many runs as one table, oldest first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from app.store.database import Store
from app.store.errors import UnavailableError
from app.store.filters import RunFilter
from app.store.history_columns import beside, part_columns, result_columns
from app.store.parts import DERIVED_MEANWHILE, Part, matching_parts
from app.store.summaries import collect, summary_pieces
from app.tables.where import parse_condition
from parsers.errors import quoted


class History:
    """The summary rows of the matching runs. Creating one surveys the runs, but loads no row.

    Attributes:
        columns: The names: `PART_COLUMNS`, then those that any of the runs' results has.
        rows: How many there are before `where`.
        warnings: What a reader of the table should know.
        has_runs: Whether any run matches. One need not have results.
    """

    def __init__(self, store: Store, chosen: RunFilter, last: int | None = None) -> None:
        self.store, self._chosen = store, chosen
        self._last = None if last is None else list(matching_parts(store, chosen, last))
        self.rows = self._newest_id = 0
        self._descriptions: dict[str, None] = {}
        trials: dict[tuple[str, str], set[str]] = defaultdict(set)
        for part in self._matching():
            self.rows += part.rows
            self._newest_id = max(self._newest_id, part.run_id)
            if part.rows:
                self._descriptions[part.columns] = None
                trials[part.track, part.suite].add(part.trials or "unknown")
        self._results = result_columns(self._descriptions, store.limits)
        self.columns: list[str] = beside(part_columns([]), self._results).column_names
        self.warnings = [
            f"runs of the suite {quoted(suite)} differ in trials ({', '.join(sorted(seen))}), so "
            "their times are not comparable; their throughput is"
            for (_, suite), seen in trials.items()
            if len(seen) > 1
        ]
        self.has_runs = bool(self._newest_id)

    def parts(self) -> Iterator[Part]:
        """A run that has arrived since the survey could bring a column of its own, so it waits."""
        for part in self._matching():
            if part.run_id <= self._newest_id:
                if part.rows and part.columns not in self._descriptions:
                    raise UnavailableError(DERIVED_MEANWHILE)
                yield part

    def pieces(self, where: Sequence[str] = ()) -> Iterator[pa.Table]:
        """The rows that meet `where`, in bounded memory. The first piece is empty."""
        conditions = [parse_condition(text, self.columns) for text in where]
        return summary_pieces(self.store, self.parts(), self._results, conditions)

    def table(self, where: Sequence[str] = ()) -> pa.Table:
        """The same as one table, within the limits. `SERIES_COLUMNS` tell its series apart."""
        return collect(self.pieces(where), self.store.limits)

    def _matching(self) -> Iterable[Part]:
        return matching_parts(self.store, self._chosen) if self._last is None else self._last
