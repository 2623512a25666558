"""Narrows a backend's matrix to what `--engine`, `--dis` and `--benchmark_filter` ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from time import monotonic

from app.runner.backend import Backend
from app.runner.cases import Case
from app.runner.engines import OLD_NAMES
from app.runner.errors import RunnerError
from app.runner.options import Options

FILTER_TIME_LIMIT_S = 2
SAME_DISTRIBUTION = {"uniform-ullong": "uniform-long-long", "uniform-long-long": "uniform-ullong"}


def select(backend: Backend, options: Options) -> list[Case]:
    """The chosen cases, one per lambda. An unknown name is an error."""
    matrix = list(backend.generators.cases())
    place = f"the {backend.name} backend's {options.api} API"
    engines = [case.engine.name for case in matrix]
    engines = _named("--engine", options.engines, engines, OLD_NAMES, place)
    drawn = [case.distribution.name for case in matrix]
    drawn = _named("--dis", options.distributions, drawn, SAME_DISTRIBUTION, place)
    lambdas = list(dict.fromkeys(options.lambdas))
    cases = [
        replace(case, lambda_=lambda_)
        for case in matrix
        if case.engine.name in engines and case.distribution.name in drawn
        for lambda_ in (lambdas if case.distribution.law == "poisson" else [None])
    ]
    wanted = matching([case.name for case in cases], options.filter)
    return [case for case in cases if case.name in wanted]


def _named(
    flag: str, asked: Sequence[str], known: Sequence[str], aliases: Mapping[str, str], place: str
) -> list[str]:
    known = list(dict.fromkeys(known))
    if not asked or "all" in asked:
        return known
    for name in asked:
        if name not in known and aliases.get(name) not in known:
            raise RunnerError(f"{flag} {name!r} is not in {place}, which has {', '.join(known)}")
    return [name if name in known else aliases[name] for name in asked]


def matching(names: Sequence[str], expression: str) -> set[str]:
    """As in Google Benchmark: a search anywhere in the name, inverted by a leading minus."""
    if expression in ("", "all"):
        return set(names)
    import regex  # Only here, so that self-check needs no more than NumPy and the GPU packages.

    wanted = not expression.startswith("-")
    deadline = monotonic() + FILTER_TIME_LIMIT_S
    try:
        pattern = regex.compile(expression.removeprefix("-"))
        return {
            name
            for name in names
            if bool(pattern.search(name, timeout=max(0, deadline - monotonic()))) == wanted
        }
    except (regex.error, RecursionError) as error:
        raise RunnerError(
            f"--benchmark_filter {expression!r} is not a regular expression: {error}"
        ) from error
    except TimeoutError as error:
        raise RunnerError(
            f"--benchmark_filter {expression!r} took over {FILTER_TIME_LIMIT_S} s; simplify it"
        ) from error
