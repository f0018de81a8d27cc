"""A certified sweep along the real line, or the integers, for the first point that meets some conditions.

Boxes are taken in order. One is passed over only when a condition provably fails throughout it, so nothing
is assumed about shape: the slack may rise and fall, or saw-tooth.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import sympy as sp

from symbound.errors import UndecidedError
from symbound.functions import Special
from symbound.numeric import dyadic as dy, holds_at, intervals as iv, least_integer, root_floor
from symbound.numeric.compiler import Undefined
from symbound.numeric.dyadic import INF, MINUS_INF, Dyadic
from symbound.numeric.enclosures import constant
from symbound.numeric.intervals import Ends
from symbound.relations import Relation
from symbound.render import text
from symbound.solving import slopes
from symbound.solving.envelopes import envelope, jet_of
from symbound.solving.problem import MOST_WHOLE_BITS

_STEP_FUNCTIONS = (Special, sp.floor, sp.ceiling, sp.sign)
_MOST_BOXES = 4000
_EASY_BOXES = (
    40  # after so many boxes, or doublings of the unknown, symbolic derivatives are worth their cost
)
_MOST_EXPONENT_BITS = 1100
_MOST_SPARE_BITS = 2048


@dataclass(frozen=True)
class Boundary:
    """The first point lies from ``near`` to ``far``. If ``crossing`` is set, it is that relation's one root
    there, and every other condition holds throughout."""

    near: Dyadic
    far: Dyadic
    crossing: Relation | None = None


def as_number(x: Dyadic) -> sp.Expr:
    """The point, exactly. A fraction could be too long to write, so a far point is a binary Float."""
    if abs(x[2]) > 1000:
        return sp.Float._new(x, max(x[3], 53))
    return sp.Rational(dy.to_fraction(x, True))


def is_countable(x: Dyadic) -> bool:
    return not dy.is_infinite(x) and dy.magnitude(x) <= MOST_WHOLE_BITS


class Sweep:
    """Searches in one unknown, at fixed values of the other parameters, each with a budget of boxes."""

    def __init__(
        self, unknown: sp.Symbol, values: Mapping[sp.Expr, sp.Expr], *, whole: bool, digits: int
    ) -> None:
        self.unknown, self.values, self.whole = unknown, values, whole
        self._resolution = math.ceil(digits * math.log2(10)) + 20
        self._spare_bits = 64
        self._boxes_left = _MOST_BOXES

    def first(self, conditions: Sequence[Relation], start: Dyadic, *, upward: bool) -> Boundary | None:
        """The first point from ``start`` on that meets every condition, or None if there is none."""
        self._boxes_left = _MOST_BOXES
        pending = [(near, far, conditions) for near, far in self._stretches(start, upward)][::-1]
        while pending:
            near, far, undecided = pending.pop()
            self._spend(near, far)
            outcome = self._examine(near, far, undecided)
            if isinstance(outcome, Boundary):
                return outcome
            if outcome:
                middle = self._middle(near, far)
                pending += [(middle, far, outcome), (near, middle, outcome)]
        return None

    def meets(self, conditions: Sequence[Relation], x: Dyadic) -> bool:
        for condition in conditions:
            truth = self._truth(condition, x)
            if truth is None and not any(self._truth(other, x) is False for other in conditions):
                raise self._undecided(x)
            if not truth:
                return False
        return True

    def _truth(self, relation: Relation, x: Dyadic) -> bool | None:
        return holds_at(relation, {**self.values, self.unknown: as_number(x)})

    def _stretches(self, start: Dyadic, upward: bool) -> Iterator[tuple[Dyadic, Dyadic]]:
        """The rest of the line, in boxes of one sign. An end at 0 or at infinity is not part of its box."""
        inner = dy.ONE if self.whole else dy.ZERO
        line = [(MINUS_INF, dy.neg(inner)), (dy.ZERO, dy.ZERO), (inner, INF)]
        for low, high in line if upward else line[::-1]:
            ends = iv.clipped((low, high), (start, INF) if upward else (MINUS_INF, start))
            if dy.less(*ends) or (ends[0] == ends[1] and (low == high or ends[0][1])):
                yield ends if upward else ends[::-1]

    def _examine(
        self, near: Dyadic, far: Dyadic, conditions: Sequence[Relation]
    ) -> Boundary | list[Relation] | None:
        """The first point in the box; or None if it has none; or the conditions that need smaller boxes."""
        if near == far or self._are_neighbours(near, far):
            return next(
                (Boundary(x, x) for x in dict.fromkeys((near, far)) if self.meets(conditions, x)), None
            )
        undecided = {}
        for condition in conditions:
            verdict = self._verdict(condition, near, far)
            if verdict is False:
                return None
            if verdict is not True:
                undecided[condition] = verdict
        if not undecided:
            return Boundary(near, near)
        if list(undecided.values()) == ["crosses"]:
            return self._crossing(next(iter(undecided)), near, far)
        if iv.accuracy(ordered(near, far)) < self._resolution or (self.whole and is_countable(near)):
            return list(undecided)
        if not self.meets(conditions, far):
            raise self._undecided(far)
        return Boundary(near, far)

    def _are_neighbours(self, near: Dyadic, far: Dyadic) -> bool:
        countable = self.whole and is_countable(near) and is_countable(far)
        return countable and abs(dy.to_integer(near, True) - dy.to_integer(far, True)) == 1

    def _crossing(self, relation: Relation, near: Dyadic, far: Dyadic) -> Boundary | list[Relation]:
        if self._truth(relation, near):
            return Boundary(near, near)
        if not (self.whole and (is_countable(near) or is_countable(far))):
            return Boundary(near, far, relation)
        if not (is_countable(near) and is_countable(far)):
            return [relation]
        start, end = dy.to_integer(near, True), dy.to_integer(far, True)
        step = 1 if start < end else -1
        guess = None
        if not relation.slack.has(*_STEP_FUNCTIONS):
            guess = step * root_floor(relation.slack, self.unknown, self.values, *sorted((start, end)))

        def meets(n: int) -> bool:
            return self.meets([relation], dy.exactly(step * n))

        x = dy.exactly(step * least_integer(meets, step * start + 1, step * end, guess))
        return Boundary(x, x)

    def _verdict(self, relation: Relation, near: Dyadic, far: Dyadic) -> bool | Literal["crosses"] | None:
        """Whether the relation holds on all of the box or on none, as far as it is defined there."""
        box, slack = ordered(near, far), relation.slack
        try:
            jet = self._jet(slack, box)
            verdict = _by_sign(relation, jet)
            if verdict is None and not (near[1] and far[1]):
                smooth, shares = envelope(slack, self.unknown)
                verdict = _by_sign(relation, self._jet(smooth, box, shares)) if shares else None
        except Undefined:
            return False
        monotone = not jet.slope[0][0] or dy.signum(jet.slope[1]) <= 0
        if verdict is None and monotone and near[1] and far[1] and relation.op not in ("==", "!="):
            truths = {self._truth(relation, end) for end in box}
            return None if None in truths else truths.pop() if len(truths) == 1 else "crosses"
        return verdict

    def _jet(self, expr: sp.Expr, x: Ends, shares: Sequence[sp.Symbol] = ()) -> slopes.Jet:
        """The enclosure, at a precision that keeps the sign at the anchor from being lost to cancellation."""
        anchor, spare = self._anchor(x), self._spare_bits
        given = {self.unknown: slopes.variable(x, anchor)} | dict.fromkeys(shares, slopes.constant(iv.UNIT))
        hard = self._boxes_left < _MOST_BOXES - _EASY_BOXES or abs(dy.magnitude(anchor)) > _EASY_BOXES
        differentiate = self.unknown if hard else None
        while True:
            box = slopes.Box(spare + 64 * (iv.accuracy(x) // 32), x, anchor)
            known = {symbol: slopes.constant(constant(box, value)) for symbol, value in self.values.items()}
            jet = jet_of(expr, known | given, box, differentiate)
            if iv.sign_of(jet.anchor) is not None:
                self._spare_bits = spare
                return jet
            if shares or jet.anchor == jet.range or spare >= _MOST_SPARE_BITS:
                return jet
            spare *= 2

    def _anchor(self, x: Ends) -> Dyadic:
        ends = [end for end in x if end[1]]
        return ends[0] if len(ends) == 1 else self._middle(*x)

    def _middle(self, a: Dyadic, b: Dyadic) -> Dyadic:
        """Halves the box by length, by ratio or by ratio of exponents, so that any scale is reached soon."""
        if a[0] or b[0]:
            return dy.neg(self._middle(dy.neg(a), dy.neg(b)))
        low, high = ordered(a, b)
        if not (low[1] or high[1]):
            return dy.ONE
        if not (low[1] and high[1]):
            size = dy.magnitude(low if low[1] else high)
            stride = 8 + (abs(size) if abs(size) < 1024 else size * size)
            return dy.exactly(1, size + stride if low[1] else size - stride)
        first, last = dy.magnitude(low), dy.magnitude(high)
        if first * last > 1 << 20 and 2 * (last - first) > abs(first + last):
            return dy.exactly(1, math.isqrt(first * last) * (1 if first > 0 else -1))
        if last - first > 2:
            return dy.exactly(1, (first + last) // 2 - 1)
        middle = dy.shift(dy.add(low, high, iv.accuracy((low, high)) + 8, False), -1)
        return dy.whole(middle, False) if self.whole else middle

    def _spend(self, near: Dyadic, far: Dyadic) -> None:
        self._boxes_left -= 1
        if max(abs(near[2]), abs(far[2])).bit_length() > _MOST_EXPONENT_BITS:
            raise UndecidedError(
                f"could not establish what the inequality does for extreme {text(self.unknown)}; "
                "limit its range with a condition, or simplify the inequality"
            )
        if self._boxes_left < 0:
            raise self._undecided(near if near[1] else far)

    def _undecided(self, x: Dyadic) -> UndecidedError:
        name = text(self.unknown)
        return UndecidedError(
            f"could not establish where the inequality holds around {name} = {dy.to_float(x):.6g}; "
            f"limit the range of {name} with a condition, or simplify the inequality"
        )


def ordered(a: Dyadic, b: Dyadic) -> Ends:
    return (b, a) if dy.less(b, a) else (a, b)


def _by_sign(relation: Relation, slack: slopes.Jet) -> bool | None:
    sign = slopes.strict_sign(slack)
    if relation.op in ("==", "!="):
        return None if sign is None else (sign == 0) == (relation.op == "==")
    if sign is not None:
        return sign > 0 or (sign == 0 and not relation.strict)
    if relation.strict:
        return False if dy.signum(slack.range[1]) <= 0 else None
    return True if dy.signum(slack.range[0]) >= 0 else None
