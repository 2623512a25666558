"""Pairs what a GPU draws with what the vendor's host generator draws from the same seed."""

from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.runner.backend import Generators, Machine
from app.runner.backends.cpu import Cpu
from app.runner.backends.device_api import DeviceApi
from app.runner.backends.host_api import HostApi
from app.runner.backends.library import Library
from app.runner.backends.opening import Card
from app.runner.backends.vendors import CURAND
from app.runner.cases import VECTORIZED, Case
from app.runner.distributions import DISTRIBUTIONS
from app.runner.options import Options

# In its legacy ordering, cuRAND's host API interleaves this many streams, taking this many
# integers from each in turn.
CURAND_STREAMS = {
    "xorwow": (4096, 1),
    "mrg32k3a": (4096, 1),
    "mtgp32": (64, 256),
    "philox4_32_10": (65536, 4),
}


def why_incomparable(library: Library, case: Case) -> str | None:
    if case.api == "device" and not case.engine.quasi and library.vendor is not CURAND:
        return f"the order of {library.vendor.name}'s host sequence is not known"
    return library.lacks(library.vendor.functions["create_host"])


def paired_values(
    card: Card, case: Case, options: Options, count: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The GPU's values and the host's, in one order, as far as both cover the same streams."""
    kernels = DeviceApi(card.gpu, card.library, options)
    interleaved = case.api == "device" and not case.engine.quasi
    same = (case.distribution.law, case.distribution.dtype)
    distribution = next(
        d for d in DISTRIBUTIONS if (d.law, d.dtype) == same and d.rocrand is not None
    )
    reference = Case(
        "host", case.engine, "legacy" if interleaved else "default", distribution, case.lambda_
    )
    with ExitStack() as resources:
        actual = draw(card.gpu, card.serve(resources, options).generators, case, count)
        host = HostApi(resources, card.library, options, on_device=False)
        expected = draw(Cpu(resources, 1), host, reference, count)
    if not interleaved:
        return actual, expected

    grid, element_bytes = kernels.grid(case), actual.itemsize
    streams, run = CURAND_STREAMS[case.engine.name]
    if case.engine.layout == "mtgp32":
        actual = by_stream(actual, grid.blocks, grid.threads)
    else:
        stored = 16 // element_bytes if case.mode == VECTORIZED else 1
        actual = by_stream(actual, grid.blocks * grid.threads, stored)
    expected = by_stream(expected, streams, run)
    common = tuple(slice(min(ends)) for ends in zip(actual.shape, expected.shape, strict=True))
    return actual[common], expected[common]


def draw(machine: Machine, generators: Generators, case: Case, count: int) -> NDArray[Any]:
    """What the case's first call writes."""
    dtype = case.distribution.dtype
    with (
        machine.allocate(count * np.dtype(dtype).itemsize) as address,
        generators.prepare(case, address, count) as workload,
    ):
        workload.call()
        return machine.read(address, dtype, count).copy()


def by_stream(values: NDArray[Any], streams: int, run: int) -> NDArray[Any]:
    """A row per stream, from the whole turns in `values`."""
    turns = len(values) // (streams * run)
    whole = values[: turns * streams * run].reshape(turns, streams, run)
    return whole.transpose(1, 0, 2).reshape(streams, turns * run)
