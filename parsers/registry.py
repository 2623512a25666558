"""Every reader, in the order in which it is asked."""

from parsers.readers import gbench_json, reports

# A reader that takes the whole input ends the search, so those come first.
READERS = (
    gbench_json.READER,
    *reports.READERS,
)
