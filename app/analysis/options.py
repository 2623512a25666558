"""How two sides are judged, declared once for every route and command that does it."""

import math
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from parsers.errors import InputError, quoted


class ChangeOptions(BaseModel):
    """Each field is a query parameter and a flag, and its description is their help."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    threshold: str = Field(
        default="5%", description="The smallest change that matters, as `5%` or `0.05`."
    )
    better: Literal["higher", "lower"] | None = Field(
        default=None, description="Which way is an improvement, where `value` is a user counter."
    )

    def fraction(self) -> float:
        """The threshold as a number. A bare `5` could mean 5% or 500%, so it is refused."""
        text = self.threshold.strip()
        scale, most = (100, math.inf) if text.endswith("%") else (1, 1)
        try:
            number = float(text.removesuffix("%"))
        except ValueError:
            number = math.nan
        if not 0 <= number < most:
            raise InputError(
                f"threshold: {quoted(self.threshold)} is neither a percentage nor a fraction "
                "below 1; write it like 5% or 0.05"
            )
        return number / scale


class GateOptions(ChangeOptions):
    """What it takes to pass."""

    allow_missing: bool = Field(
        default=False, description="Pass although benchmarks are gone, as in a filtered run."
    )


class CompareOptions(GateOptions):
    """For two sides that the user chooses."""

    base_where: list[str] = Field(
        default=[],
        description="A condition that picks the base's rows, such as `mode=default`. Benchmarks "
        "then match although they differ in that column.",
    )
    new_where: list[str] = Field(
        default=[], description="The same for the new side, such as `mode=dynamic`."
    )


class HistoryOptions(GateOptions):
    """For a stored run against the runs before it."""

    base_branch: str = Field(default="main", description="The branch whose runs are the base.")
    window: int = Field(
        default=20, ge=1, le=1000, description="How many of its latest runs are the base."
    )
