"""Every reader, in the order in which it is asked."""

from parsers.readers import (
    benchtable_csv,
    gbench_console,
    gbench_csv,
    gbench_json,
    primbench_csv,
    primbench_json,
    reports,
    rocrand_csv,
    rocrand_legacy_console,
    rocrand_legacy_csv,
)

# A reader that takes the whole input ends the search, so those come first.
READERS = (
    primbench_json.READER,
    gbench_json.READER,
    benchtable_csv.READER,
    rocrand_csv.READER,
    gbench_csv.READER,
    primbench_csv.READER,
    rocrand_legacy_csv.READER,
    rocrand_legacy_console.READER,
    gbench_console.READER,
    *reports.READERS,
)
