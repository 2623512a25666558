"""Comparing two files of 100,000 rows, against converting one."""

import sys
from functools import partial

import httpx

from benchmarks.inputs import rocrand_json
from benchmarks.service import running_service
from benchmarks.targets import Targets, median_seconds

_ROWS, _ROUNDS, _MOST = 100_000, 5, 4


def main() -> int:
    targets = Targets()
    with (
        running_service() as service,
        httpx.Client(base_url=f"{service.url}/api/v1", timeout=300, trust_env=False) as client,
    ):

        def post(path: str, **files: bytes) -> None:
            client.post(path, files=files).raise_for_status()

        for title, distinct in (("350 benchmarks", False), (f"{_ROWS:,} benchmarks", True)):
            base, new = (rocrand_json(_ROWS, distinct=distinct, seed=seed) for seed in (1, 2))
            tasks = {
                "convert": partial(post, "/convert", file=base),
                "compare": partial(post, "/compare", base=base, new=new),
            }
            seconds = median_seconds(tasks, _ROUNDS)
            print(
                f"{title}: " + ", ".join(f"{name} {each:.2f} s" for name, each in seconds.items())
            )
            targets.at_most("compare over convert", seconds["compare"] / seconds["convert"], _MOST)
    return targets.exit_status


if __name__ == "__main__":
    sys.exit(main())
