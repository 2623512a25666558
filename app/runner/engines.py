"""The vendors' engines and orderings, under rocRAND's benchmark names."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Engine:
    """One generator algorithm.

    `curand` and `rocrand` are its numbers in each host API. `state` names its device-API state
    in cuRAND and in rocRAND, and `layout` the kernel that drives it (see kernels/generate.cu).
    """

    name: str
    curand: int | None = None
    rocrand: int | None = None
    state: tuple[str, str] = ("", "")
    layout: Literal["thread", "lfsr113", "philox", "mtgp32", "sobol", "scrambled", ""] = ""
    bits: int = 32

    @property
    def quasi(self) -> bool:
        return self.layout in ("sobol", "scrambled")


ENGINES = (
    Engine("lfsr113", None, 406, ("", "lfsr113"), "lfsr113"),
    Engine("mrg31k3p", None, 405, ("", "mrg31k3p"), "thread"),
    Engine("mrg32k3a", 121, 402, ("MRG32k3a", "mrg32k3a"), "thread"),
    Engine("mtgp32", 141, 403, ("Mtgp32", "mtgp32"), "mtgp32"),
    Engine("mt19937", 142, 407),
    Engine("philox4_32_10", 161, 404, ("Philox4_32_10", "philox4x32_10"), "philox"),
    Engine("threefry2_32_20", None, 408, ("", "threefry2x32_20"), "thread"),
    Engine("threefry2_64_20", None, 409, ("", "threefry2x64_20"), "thread", 64),
    Engine("threefry4_32_20", None, 410, ("", "threefry4x32_20"), "thread"),
    Engine("threefry4_64_20", None, 411, ("", "threefry4x64_20"), "thread", 64),
    Engine("xorwow", 101, 401, ("XORWOW", "xorwow"), "thread"),
    Engine("sobol32", 201, 501, ("Sobol32", "sobol32"), "sobol"),
    Engine("scrambled_sobol32", 202, 502, ("ScrambledSobol32", "scrambled_sobol32"), "scrambled"),
    Engine("sobol64", 203, 504, ("Sobol64", "sobol64"), "sobol", 64),
    Engine(
        "scrambled_sobol64", 204, 505, ("ScrambledSobol64", "scrambled_sobol64"), "scrambled", 64
    ),
)

# What rocRAND's older programs call them, and so what their users type after --engine.
OLD_NAMES = {
    "philox": "philox4_32_10",
    "philox4x32_10": "philox4_32_10",
    **{
        f"threefry{words}x{bits}{rounds}": f"threefry{words}_{bits}_20"
        for words in (2, 4)
        for bits in (32, 64)
        for rounds in ("", "_20")
    },
}

# The orderings of pseudo-random engines besides `default`. Both vendors use these numbers.
ORDERINGS = {"best": 100, "seeded": 102, "legacy": 103, "dynamic": 104}
