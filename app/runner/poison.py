"""Shows that a call writes every element of its buffer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.runner.backend import Call, Machine
from app.runner.errors import BenchmarkError

# All ones is NaN in every float type, and no Poisson draw reaches it.
POISON_BYTES = (0xFF, 0xA5, 0x5A, 0xC3, 0x3C, 0x96, 0x69, 0xE7, 0x18, 0xD2)


@dataclass(frozen=True)
class PoisonedBuffer:
    """`count` elements at `address`, in an allocation of whole 32-bit words."""

    machine: Machine
    address: int
    count: int
    element_bytes: int

    def poison(self, byte: int = POISON_BYTES[0]) -> None:
        words = -(-self.count * self.element_bytes // 4)
        self.machine.filler(self.address, byte * 0x01010101, words)()

    def check_written(self, call: Call) -> None:
        """Raise if `call`, run since `poison()`, left any element alone.

        A random integer can equal the poison by chance. Such an element counts as unwritten only
        if it also keeps each further poison through another call: 80 bits in all, or more.
        """
        first, *further = POISON_BYTES[: max(2, -(-len(POISON_BYTES) // self.element_bytes))]
        unwritten = self._holds(first)
        for byte in further:
            if not unwritten.any():
                return
            self.poison(byte)
            call()
            unwritten &= self._holds(byte)
        if unwritten.any():
            raise BenchmarkError(
                f"{np.count_nonzero(unwritten)} of {self.count} values were not written, "
                f"the first at index {unwritten.argmax()}"
            )

    def _holds(self, byte: int) -> NDArray[np.bool_]:
        values = self.machine.read(self.address, f"u{self.element_bytes}", self.count)
        return np.asarray(values == int.from_bytes(bytes([byte]) * self.element_bytes))
