"""Sample values, which suggest what is worth trying to prove or to assume. Nothing rests on them."""

from __future__ import annotations

import sympy as sp

from symbound.numeric import holds_at
from symbound.relations import Region, Relation

_SAMPLES = {
    "m": ("100000", "1", "50", "1000000000"),
    "d": ("5", "1", "40", "1000"),
    "H": ("100", "1", "1000000"),
    "eps": ("1/10", "9/10", "1/1000", "3"),
    "delta": ("1/20", "99/100", "1/1000000"),
}
_OTHERS = ("1/25", "3/4", "2", "1/1000", "300000", "-1/2", "7")
_POINTS = 12


def signs_seen(expr: sp.Expr, region: Region) -> list[int]:
    """The signs that ``expr`` takes at sample points of the region; the first is at everyday values."""
    symbols = sorted(expr.free_symbols, key=str)
    conditions = [condition for condition in region.conditions if condition.free_symbols <= expr.free_symbols]
    seen: list[int] = []
    for index in range(_POINTS):
        point = {}
        for stride, symbol in enumerate(symbols, start=1):
            samples = _SAMPLES.get(symbol.name, _OTHERS)
            point[symbol] = sp.Rational(samples[(index * stride + index // 4) % len(samples)])
        if all(holds_at(condition, point) for condition in conditions):
            sign = next((s for s in (1, -1) if holds_at(Relation(s * expr, ">", 0), point)), 0)
            seen += [] if sign in seen else [sign]
            if len(seen) > 1:
                break
    return seen
