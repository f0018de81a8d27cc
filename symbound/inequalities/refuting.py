"""The search for a counterexample. Whatever proposes a point, only certified evaluation accepts it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice, permutations
from random import Random

import sympy as sp

from symbound import numeric
from symbound.errors import SymboundError
from symbound.inequalities import smt
from symbound.inequalities.budget import limited
from symbound.inequalities.goals import Goal
from symbound.inequalities.methods.calculus import landmarks
from symbound.inequalities.points import (
    SIMPLE,
    Point,
    Sampler,
    Value,
    exact_value,
    is_defined_at,
    quantities,
    rounded,
)
from symbound.inequalities.terms import bits
from symbound.inequalities.translation import Reader, readable
from symbound.relations import Region, Relation

_FIRST_TRIES, _LATER_TRIES = 60, 1200
_STARTS, _DESCENT_STEPS = 8, 500


class Refuter:
    def __init__(self, relation: Relation, region: Region) -> None:
        self.relation, self.region = relation, region
        self.sampler = Sampler(region, quantities([relation]))
        self._random = Random(0)
        self._seen: set[tuple[Value, ...]] = set()
        self._kept: list[Point] = []
        self._cost = 0

    def at_a_glance(self) -> Point | None:
        return self._first(chain(self._drawn(_FIRST_TRIES), self._at_landmarks(), self._drawn(_FIRST_TRIES)))

    def thoroughly(self) -> Point | None:
        stages = self._drawn(_LATER_TRIES // 4), self._descents(), self._from_z3()
        return self._first(chain(*stages, self._drawn(_LATER_TRIES)))

    def _breaks(self, point: Point) -> bool:
        with suppress(SymboundError):
            return (
                numeric.holds_at(self.relation, point) is False
                and is_defined_at(self.relation, point)
                and self.sampler.admits(point)
            )
        return False

    def _first(self, points: Iterator[Point]) -> Point | None:
        for point in points:
            if (key := tuple(point.values())) not in self._seen:
                self._seen.add(key)
                if self._breaks(point):
                    return self._simplified(point)
        return None

    def _drawn(self, tries: int) -> Iterator[Point]:
        for _ in range(tries if self.sampler.choices else 1):
            with suppress(SymboundError):
                if (point := self.sampler.proposal(self._random.randrange)) is not None:
                    self._kept.append(point)
                    yield point

    def _simplified(self, point: Point) -> Point:
        """Replaces each value in turn by the simplest one found that leaves a counterexample."""
        for _ in range(2):
            before = point
            for x in reversed(before):
                changed = ({**point, x: value} for value in _simpler_than(point[x]))
                point = next(filter(self._breaks, changed), point)
            if point == before:
                break
        return point

    @cached_property
    def _goals(self) -> list[Goal]:
        with limited(40_000):
            reader = Reader(self.region)
            return [Goal(reader.context, *fact) for fact in reader.facts(self.relation)]
        return []

    def _at_landmarks(self) -> Iterator[Point]:
        """Ties and narrow failures lie where a derivative vanishes, often at an irrational point."""
        marks: list[tuple[sp.Expr, sp.Expr]] = []
        with limited(60_000):
            marks += ((x.source, readable(value)) for goal in self._goals[:1] for x, value in landmarks(goal))
        plain = [p for p in self._kept if all(isinstance(v, Fraction) and bits(v) < 12 for v in p.values())]
        for moves in islice(chain(permutations(marks, 1), permutations(marks, 2)), 20):
            for start in plain[:6]:
                point = dict(start)
                with suppress(SymboundError):
                    for x, formula in moves:
                        point.update({x: exact_value(formula, point)} if x in point else {})
                    yield point

    def _from_z3(self) -> Iterator[Point]:
        for goal in self._goals if self._kept else ():
            values = {}
            with limited(200_000):
                if all(atom.kind not in ("log", "exp") for atom in goal.poly.all_atoms if atom.variables):
                    values = smt.suggestion(goal.context, goal.fact.negated())
            yield {**self._kept[0], **{x.source: v for x, v in values.items() if x.source in self._kept[0]}}

    def _descents(self) -> Iterator[Point]:
        """Walks downhill in floating point from several starts."""
        with suppress(SymboundError):
            landscape = _Landscape(self.relation, self.sampler)
            starts = [[self._random.gauss(0, 2.5) for _ in self.sampler.choices] for _ in range(25 * _STARTS)]
            for first in range(_STARTS if self.sampler.choices else 0):
                place = _descend(landscape.height, min(starts[first::_STARTS], key=landscape.height))
                if landscape.height(place) < 1e-13:
                    values = zip(self.sampler.choices, landscape.values(place), strict=True)
                    found = {choice.quantity: Fraction(value) for choice, value in values}
                    for digits in (4, 9, 17):
                        yield {
                            x: v if x in self.region.integers else rounded(v, digits)
                            for x, v in found.items()
                        }


def _simpler_than(value: Value) -> Iterator[Fraction]:
    if value in SIMPLE:
        yield from SIMPLE[: SIMPLE.index(value)]
        return
    yield from SIMPLE
    if not isinstance(value, Fraction):
        value = (
            Fraction(numeric.float_interval(value)[0])
            if math.isfinite(numeric.float_interval(value)[0])
            else Fraction(1)
        )
    for mark in dict.fromkeys((0, round(value))):
        gap = value - mark
        sign = 1 if gap > 0 else -1
        powers = (Fraction(10) ** (k if abs(gap) > 1 else -k) for k in (2, 3, 4, 6, 10, 20, 30, 50, 100, 200))
        close = (
            rounded(gap, digits, way) for digits in (1, 2, 3, 4, 6, 9, 13) for way in (math.floor, math.ceil)
        )
        simpler = {mark + offset for offset in chain((sign * p for p in powers), close)}
        yield from sorted((v for v in simpler if _length(v) < _length(value)), key=lambda v: (_length(v), v))


def _length(value: Fraction) -> float:
    """Significant digits count for more than zeros."""
    digits = f"{abs(value.numerator)}".rstrip("0") if bits(value) < 4000 else "9" * 1200
    return len(digits) + bits(value) / 50


class _Landscape:
    """The relative slack of a relation, as a function of unbounded coordinates that fill the region."""

    def __init__(self, relation: Relation, sampler: Sampler) -> None:
        order = tuple(choice.quantity for choice in sampler.choices)
        self.choices = sampler.choices
        self.limits = [
            [(numeric.float_function(limit.formula, order[:i]), limit.side) for limit in choice.limits]
            for i, choice in enumerate(self.choices)
        ]
        self.slack, *self.conditions = (
            _relative_slack(r, order) for r in (relation, *sampler.region.conditions)
        )

    def values(self, place: list[float]) -> list[float]:
        values: list[float] = []
        for u, choice, limits in zip(place, self.choices, self.limits, strict=True):
            low = max((f(*values) for f, side in limits if side > 0), default=-math.inf)
            high = min((f(*values) for f, side in limits if side < 0), default=math.inf)
            if math.isinf(low) and math.isinf(high):
                value = math.sinh(u)
            elif math.isinf(low) or math.isinf(high):
                value = low + math.exp(u) if math.isinf(high) else high - math.exp(u)
            else:
                value = low + (high - low) / (1 + math.exp(-u))
            values.append(max(round(value), math.ceil(max(low, -1e300))) if choice.whole else value)
        return values

    def height(self, place: list[float]) -> float:
        try:
            values = self.values(place)
            breach = sum(max(-slack(values), 0) for slack in self.conditions)
            height = 2 + breach if breach else self.slack(values)
        except (ArithmeticError, ValueError):
            return math.inf
        return height if math.isfinite(height + sum(values)) else math.inf


def _relative_slack(relation: Relation, order: tuple[sp.Expr, ...]) -> Callable[[list[float]], float]:
    left, right = (numeric.float_function(side, order) for side in (relation.lhs, relation.rhs))

    def slack(values: list[float]) -> float:
        a, b = left(*values), right(*values)
        gap = (a - b) / (abs(a) + abs(b) + 1e-300)
        return {"<": -gap, "<=": -gap, "==": -abs(gap), "!=": abs(gap)}.get(relation.op, gap)

    return slack


def _descend(height: Callable[[list[float]], float], place: list[float]) -> list[float]:
    """Compass search, with a step for each coordinate and a leap along the way just gone."""
    steps, best = [1.0] * len(place), height(place)
    for _ in range(_DESCENT_STEPS // (2 * len(place) + 1)):
        start = place
        for i in range(len(place)):
            for step in (steps[i], -steps[i]):
                moved = [u + step * (j == i) for j, u in enumerate(place)]
                if abs(moved[i]) < 30 and (found := height(moved)) < best:
                    place, best, steps[i] = moved, found, step * 3
                    break
            steps[i] /= 2
        leap = [3 * new - 2 * old for new, old in zip(place, start, strict=True)]
        if (found := height(leap)) < best:
            place, best = leap, found
        if best < -1e-6 or max(map(abs, steps)) < 1e-9:
            break
    return place
