"""Small distributions and classes: a mass for each point, and each hypothesis's loss there."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple

Rows = tuple[tuple[int, ...], ...]

_MOST_POINTS, _MOST_ROWS = 7, 16


class Shape(NamedTuple):
    """A loss is an entry of ``rows`` divided by ``levels``."""

    masses: list[Any]
    rows: Rows
    levels: int = 1


def coin(p: Any) -> Shape:
    return Shape([1 - p, p], ((0, 1),))


def labellings(points: int, p: Any, noisy: bool) -> Shape:
    """Every labelling of equally likely points. If ``noisy``, each label is 1 with chance p."""
    if not points:
        return coin(p)
    rows = tuple(product((0, 1), repeat=points))
    if not noisy:
        return Shape(_masses(points, p, False), rows)
    return Shape(
        [(1 - p) / points, p / points] * points, tuple(sum(((y, 1 - y) for y in r), ()) for r in rows)
    )


def single(variant: int, p: Any, q: Any, graded: bool) -> Shape:
    """One loss with two values or, if it may be ``graded``, sometimes with a third between them."""
    if variant % 4 != 3 or not graded:
        return coin(p)
    return Shape([(1 - p) * (1 - q), (1 - p) * q, p], ((0, 1 + variant // 4 % 3, 4),), 4)


def several(variant: int, size: int, p: Any, q: Any, graded: bool) -> Shape:
    kind, variant = variant % 8, variant // 8
    points = 2 + (size - 1) % (_MOST_POINTS - 1)
    if kind < 2:
        return Shape([1 - p, p], ((0, 1), (1, 0)))
    if kind == 2:
        return Shape([(1 - p) * (1 - q), (1 - p) * q, p * (1 - q), p * q], ((0, 0, 1, 1), (0, 1, 0, 1)))
    if kind == 3:
        return labellings(1 + (size - 1) % 4, p, noisy=variant % 2 == 1)
    levels = 4 if graded and kind == 7 and variant % 2 else 1
    return Shape(_masses(points, p, variant % 4 > 1), _rows(kind, points, variant % 64, levels), levels)


def _masses(points: int, p: Any, skewed: bool) -> list[Any]:
    return [1 - p] + [p / (points - 1)] * (points - 1) if skewed else [p**0 / points] * points


@lru_cache(maxsize=1024)
def _rows(kind: int, points: int, seed: int, levels: int) -> Rows:
    """Thresholds, single points, intervals, or a random table."""
    if kind == 7:
        random = Random(seed)
        return tuple(tuple(random.randint(0, levels) for _ in range(points)) for _ in range(2 + seed % 5))
    spans = {
        4: [(low, points) for low in range(points)],
        5: [(low, low + 1) for low in range(points)],
        6: list(combinations(range(points + 1), 2)),
    }[kind]
    return tuple(tuple(int(low <= x < high) for x in range(points)) for low, high in [*spans, (0, 0)])[
        :_MOST_ROWS
    ]
