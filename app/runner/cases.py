"""One cell of the benchmark matrix, and its name."""

from dataclasses import dataclass

import numpy as np

from app.runner.distributions import Distribution
from app.runner.engines import Engine

VECTORIZED = "vectorized"


@dataclass(frozen=True)
class Case:
    """`mode` is the ordering in the host API, and `default` or `vectorized` in the device API."""

    api: str
    engine: Engine
    mode: str
    distribution: Distribution
    lambda_: float | None = None

    @property
    def name(self) -> str:
        """For example `device_generate<xorwow,default,poisson(lambda=10.000000)>/manual_time`."""
        function = "device_generate" if self.api == "host" else "device_kernel"
        mode = [] if (self.api, self.mode) == ("device", "default") else [self.mode]
        return f"{function}<{','.join([self.engine.name, *mode, self.drawn])}>/manual_time"

    @property
    def drawn(self) -> str:
        """The distribution with its lambda."""
        if self.lambda_ is None:
            return self.distribution.name
        # rocRAND's six decimals or one, but more where it would round 0.25 to 0.2.
        digits = 6 if self.api == "host" else 1
        spelled = np.format_float_positional(self.lambda_, min_digits=digits)
        return f"{self.distribution.name}(lambda={spelled})"
