"""Performance reports of other programs, which give tables of their own."""

from parsers.reader import Reader
from parsers.readers.reports.mindspore import channel_reader, kernel_reader
from parsers.readers.reports.ngraph import reader as placement_reader
from parsers.readers.reports.simai import detailed, end_to_end, stdout, utilization

READERS: tuple[Reader, ...] = (
    end_to_end.READER,
    stdout.READER,
    detailed.READER,
    utilization.READER,
    placement_reader.READER,
    channel_reader.READER,
    kernel_reader.READER,
)
