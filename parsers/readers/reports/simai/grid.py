"""The grid of `EndToEnd.csv` and `detailed.csv`: a row for each run within each layer."""

from collections import Counter
from collections.abc import Callable

from parsers.readers.reports.simai.workload import Run, Simulator
from parsers.syntax.delimited import Part, Record


class Grid:
    """Sorts the rows under one header into runs. Only a layer's first row has its name."""

    def __init__(
        self, part: Part, simulator: Simulator, is_figure: Callable[[str], object]
    ) -> None:
        self.position = 0
        self.layer = ""
        self._runs: dict[tuple[str, int], Run] = {}
        self._in_layer: Counter[str] = Counter()
        self._simulator = simulator
        # The two label columns are headed by nothing, or by "layer_name" and the run's name.
        labels = [n for n, name in enumerate(part.header.names) if not is_figure(name)]
        if not labels:
            message = (
                "the header has no column for the layer's name; send the file with all columns"
            )
            raise part.source.error(part.header.start, message)
        self._name_column = part.columns.get("layer_name", labels[0])
        self._run_column = next((n for n in labels if n != self._name_column), None)

    @property
    def runs(self) -> list[Run]:
        """The runs so far, in the order of their first rows."""
        return list(self._runs.values())

    def advance(self, record: Record) -> Run:
        """Move `position` and `layer` to those of `record`, and return its run."""
        if name := record[self._name_column].strip():
            self.position, self.layer = self.position + 1, name
            self._in_layer.clear()
        elif not self.position:
            message = "the first row has no layer name; send the file from its first layer on"
            raise record.part.source.error(record.position, message)
        label = "" if self._run_column is None else record[self._run_column].strip()
        self._in_layer[label] += 1
        if (key := (label, self._in_layer[label])) not in self._runs:
            self._runs[key] = Run(label, self._simulator)
        return self._runs[key]
