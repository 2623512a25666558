import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.syntax.cells import SEPARATORS, split_record
from tests.parsers.reading import CSV_HEADER, rows

ROW = "a/1,9,2.5,2,ns,2e+09,,x,,"


@given(st.lists(st.text('a ,;\t"\n'), min_size=1), st.sampled_from(SEPARATORS))
def test_any_record_splits_into_the_cells_that_were_written(cells, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerow(cells)
    assert split_record(text.getvalue() + "next\n", 0, separator) == (cells, text.tell() - 1)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda cells: cells[::-1], id="reversed"),
        pytest.param(lambda cells: ["", *cells], id="indented"),
        pytest.param(lambda cells: [f" {cell} " for cell in cells], id="padded"),
        pytest.param(lambda cells: [f'"{cell}"' for cell in cells], id="quoted"),
        pytest.param(lambda cells: [c.upper() if "name" in cells else c for c in cells], id="case"),
    ],
)
def test_the_header_is_found_however_it_is_laid_out(change):
    text = "".join(",".join(change(line.split(","))) + "\n" for line in (CSV_HEADER, ROW))
    assert rows(text) == rows(f"{CSV_HEADER}\n{ROW}\n")
