"""The distributions, under rocRAND's benchmark names, and the function that draws each."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Distribution:
    """A law and a NumPy element type.

    `curand` follows `curandGenerate` and `rocrand` follows `rocrand_generate` in the name of its
    host-API function. `kernel` is its kernel in kernels/generate.cu. `None` means there is none.
    """

    name: str
    law: Literal["bits", "uniform", "normal", "log-normal", "poisson", "custom"]
    dtype: str
    curand: str | None
    rocrand: str | None
    kernel: str | None


DISTRIBUTIONS = (
    Distribution("uniform-uint", "bits", "u4", "", "", "bits"),
    # The host-API and device-API programs spell 64-bit integers differently.
    Distribution("uniform-long-long", "bits", "u8", "LongLong", "_long_long", None),
    Distribution("uniform-ullong", "bits", "u8", None, None, "bits"),
    Distribution("uniform-uchar", "bits", "u1", None, "_char", None),
    Distribution("uniform-ushort", "bits", "u2", None, "_short", None),
    Distribution("uniform-half", "uniform", "f2", None, "_uniform_half", None),
    Distribution("uniform-float", "uniform", "f4", "Uniform", "_uniform", "uniform32"),
    Distribution(
        "uniform-double", "uniform", "f8", "UniformDouble", "_uniform_double", "uniform64"
    ),
    Distribution("normal-half", "normal", "f2", None, "_normal_half", None),
    Distribution("normal-float", "normal", "f4", "Normal", "_normal", "normal32"),
    Distribution("normal-double", "normal", "f8", "NormalDouble", "_normal_double", "normal64"),
    Distribution("log-normal-half", "log-normal", "f2", None, "_log_normal_half", None),
    Distribution("log-normal-float", "log-normal", "f4", "LogNormal", "_log_normal", "lognormal32"),
    Distribution(
        "log-normal-double",
        "log-normal",
        "f8",
        "LogNormalDouble",
        "_log_normal_double",
        "lognormal64",
    ),
    Distribution("poisson", "poisson", "u4", "Poisson", "_poisson", "poisson"),
    Distribution("discrete-poisson", "poisson", "u4", None, None, "discrete"),
    Distribution("discrete-custom", "custom", "u4", None, None, "discrete"),
)

CUSTOM_FIRST_OUTCOME = 1234
CUSTOM_WEIGHTS = (10, 10, 1, 120, 8, 6, 140, 2, 150, 150, 10, 80)
