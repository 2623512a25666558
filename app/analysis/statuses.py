"""The words for a benchmark's verdict and for the gate's status, each from worst to best."""

from typing import Literal, get_args

Status = Literal["failed", "undecided", "passed"]
Verdict = Literal[
    "failed", "regressed", "removed", "inconclusive", "improved", "added", "unchanged"
]
STATUSES: tuple[Status, ...] = get_args(Status)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

STATUS_HEADER = "Benchtable-Status"
EXIT_STATUSES: dict[str, int] = {"failed": 1, "undecided": 3, "passed": 0}
