"""Conditions in words."""

from __future__ import annotations

import sympy as sp

from symbound.relations import Region, Relation
from symbound.statements.prose import Math, Prose, compared, listed, prose


def region_prose(region: Region) -> Prose:
    """Such as "0 < δ < 1, |H| ≥ 1 and m ≥ 1 is an integer"; empty if there is no condition."""
    limits: dict[sp.Expr, list[Relation]] = {}
    others: list[str | Math | Prose] = []
    for condition in region.conditions:
        turned = condition if condition.lhs.free_symbols else condition.flipped()
        if turned.lhs.is_Symbol and not turned.rhs.free_symbols and turned.op not in ("==", "!="):
            limits.setdefault(turned.lhs, []).append(turned)
        else:
            others.append(turned)
    for symbol in sorted(region.integers, key=str):
        limits.setdefault(symbol, [])
    reals: list[str | Math | Prose] = []
    integers: list[str | Math | Prose] = []
    for symbol, conditions in limits.items():
        first, *rest = _ranges(_tightest(conditions)) or [symbol]
        (integers if symbol in region.integers else reals).append(first)
        others += rest
    if len(integers) > 1 and (reals or others):
        return prose("{}, with integers {}", listed(reals + others), listed(integers))
    pattern = "{} are integers" if len(integers) > 1 else "{} is an integer"
    return listed(reals + others + ([prose(pattern, listed(integers))] if integers else []))


def _tightest(limits: list[Relation]) -> list[Relation]:
    """Drops each rational limit that another on the same side implies."""
    kept = [limit for limit in limits if not limit.rhs.is_Rational]
    for side, sign in ((">", 1), ("<", -1)):
        rational = [limit for limit in limits if limit.rhs.is_Rational and limit.op[0] == side]
        kept += sorted(rational, key=lambda limit: (sign * limit.rhs, limit.strict))[-1:]
    return kept


def _ranges(limits: list[Relation]) -> list[Math]:
    """The limits of one symbol, with a lower and an upper one joined in a chain."""
    lower = [limit for limit in limits if limit.op[0] == ">"]
    upper = [limit for limit in limits if limit.op[0] == "<"]
    if not (lower and upper):
        return [*limits]
    low, high = lower[0].flipped(), upper[0]
    return [compared(compared(low.lhs, low.op, high.lhs), high.op, high.rhs), *lower[1:], *upper[1:]]
