"""Sets of points or of hypotheses as the bits of an integer: bit i stands for member i."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def pack(flags: Iterable[object]) -> int:
    return sum(1 << index for index, flag in enumerate(flags) if flag)


def unpack(mask: int, length: int) -> tuple[int, ...]:
    return tuple(mask >> index & 1 for index in range(length))


def members(mask: int) -> tuple[int, ...]:
    return tuple(index for index, digit in enumerate(reversed(f"{mask:b}")) if digit == "1")


def full(length: int) -> int:
    return (1 << length) - 1


def to_words(masks: Sequence[int], length: int) -> NDArray[np.uint64]:
    """A row of 64-bit words for each mask."""
    import numpy as np

    words = max(1, -(-length // 64))
    data = b"".join(mask.to_bytes(8 * words, "little") for mask in masks)
    return np.frombuffer(data, "<u8").reshape(len(masks), words)


def to_matrix(masks: Sequence[int], length: int) -> NDArray[np.uint8]:
    import numpy as np

    return np.unpackbits(to_words(masks, length).view(np.uint8), axis=1, count=length, bitorder="little")


def from_rows(matrix: NDArray[np.uint8] | NDArray[np.bool_]) -> tuple[int, ...]:
    import numpy as np

    data = np.packbits(matrix, axis=1, bitorder="little")
    return tuple(int.from_bytes(row, "little") for row in map(np.ndarray.tobytes, data))


def splits(columns: Iterable[int], among: int) -> list[int]:
    """The distinct ways in which the columns cut a set in two, each by its smaller side, most even first."""
    size = among.bit_count()
    sides = set()
    for column in columns:
        side = column & among
        if side and side != among:
            excess = 2 * side.bit_count() - size
            sides.add(among ^ side if excess > 0 or (excess == 0 and among ^ side < side) else side)
    return sorted(sides, key=int.bit_count, reverse=True)
