"""`benchtable run`: measures random-number generators, or checks a GPU backend."""

import argparse
from collections import Counter
from contextlib import ExitStack

from app.cli.run_flags import configure, options_from
from app.runner.backends.opening import open_card
from app.runner.errors import RunnerError
from app.runner.options import Options
from app.runner.self_check import self_check

__all__ = ["USER_ERRORS", "configure", "run"]

USER_ERRORS = (RunnerError,)


def run(arguments: argparse.Namespace) -> int:
    options = options_from(arguments)
    if arguments.action == "self-check":
        return _self_check(options)
    # Imported late: it needs rich, which the machine that a self-check is carried to may lack.
    from app.cli.run_benchmarks import run_benchmarks

    return run_benchmarks(options, arguments)


def _self_check(options: Options) -> int:
    verdicts: Counter[str] = Counter()
    with ExitStack() as resources:
        card = open_card(resources, options)
        print(f"Checking {card.backend} on {card.context['hdp_name']}")
        for finding in self_check(card, options):
            verdicts[finding.verdict] += 1
            detail = f": {finding.detail}" if finding.detail else ""
            print(f"{finding.verdict:<8}{finding.subject}{detail}", flush=True)
    print(f"{verdicts['ok']} passed, {verdicts['FAILED']} failed, {verdicts['skipped']} skipped")
    return 1 if verdicts["FAILED"] else 0
