"""The search for a case in which a bound fails. Floats propose one; only exact arithmetic or a fresh
simulation accepts it."""

from __future__ import annotations

import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

import sympy as sp

from symbound import exact, numeric
from symbound.errors import SymboundError
from symbound.functions import Bin
from symbound.inequalities.points import Point, as_sympy
from symbound.numeric.enclosures import leaves
from symbound.relations import Relation
from symbound.statements.quantities import quantities
from symbound.testing.arithmetic import Exact, Rough, only
from symbound.testing.cases import Case, Cases
from symbound.testing.models import Model, Unfit, families
from symbound.testing.problem import Problem

FALSE_ALARM_RATE = Fraction(1, 10**9)

_ELEMENTS_A_CASE = 12_000
_STARTS, _STEPS, _REDRAWS, _MOST_TIES = 30, 45, 25, 3
_TIE = 1e-9
_PROBABILITY = sp.Dummy("probability")


class Trial(NamedTuple):
    """``excess`` is the log odds of the probability less those of the bound. Unlike their ratio, it does not
    reward a case for bringing both near 1."""

    case: Case
    probability: float
    bound: float
    excess: float
    outcomes: int


class Failure(NamedTuple):
    case: Case
    model: Model
    probability: Fraction
    bound: sp.Expr


def _log_odds(x: float) -> float:
    return -math.inf if x <= 0 else math.inf if x >= 1 else math.log(x) - math.log1p(-x)


def _excess(probability: float, bound: float) -> float:
    if not (probability > 0 or bound < 0) or not bound < 1:
        return -math.inf
    return min(_log_odds(min(probability, 1 - 1e-12)) - _log_odds(bound), 1e3) if bound > 0 else 1e3


class Search:
    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.families = problem, families(problem)
        self.cases = Cases(problem, Random(seed))
        self.tried: Counter[tuple[type[Model], bool]] = Counter()  # by family, and whether simulated
        self.obstacles: Counter[str] = Counter()
        self.vacuous = self.simulations = self._ties = 0
        self.closest: Trial | None = None
        self._spent = 0.0

    def failure(self, budget: int) -> Failure | None:
        """In each family in turn, climbs from the best of a few random cases, or from the best yet."""
        turn = 0
        while self.families and (self._spent < budget or turn < len(self.families)):
            family, turn = self.families[turn % len(self.families)], turn + 1
            best = self.closest if turn % 5 == 0 else None
            limit = max(budget, self._spent + _STARTS)
            for step in range(_STARTS * bool(best), _STARTS + _STEPS * (1 + bool(best))):
                climbing = best and step >= _STARTS and best.excess > -math.inf
                case = self.cases.nearby(best.case) if best and climbing else self._start(family)
                if trial := self._estimate(case):
                    if found := self._accepted(trial):
                        return found
                    best = trial if not best or trial.excess >= best.excess else best
                if self._spent >= limit:
                    break
            if best and (not self.closest or best.excess > self.closest.excess):
                self.closest = best
        return None

    def _start(self, family: type[Model]) -> Case:
        """Prefers parameters at which the bound is below 1, but not far below."""
        points = []
        for _ in range(1 if quantities([self.problem.chance]) or self.problem.chance.is_number else _REDRAWS):
            self._spent += 0.05
            point = self.cases.point()
            bound = self._bound(point) if not quantities([self.problem.chance]) else 0
            points.append((not bound < 1, point))
            if bound < 1 and (bound > 1e-4 or self.cases.random.random() < 0.15):
                return self.cases.drawn(family, point)
        return self.cases.drawn(family, min(points, key=lambda pair: pair[0])[1])

    def _bound(self, point: Point, model: Model | None = None) -> float:
        rough, chance = Rough(), self.problem.chance
        with suppress(OverflowError):
            values = (
                model.operands(chance, bindings={})
                if model
                else {x: rough.number(point[x]) for x in leaves(chance)}
            )
            bound = only(rough.value(chance, values))
            self._spent += rough.work / _ELEMENTS_A_CASE
            if math.isfinite(bound) or quantities([chance]):
                return bound
        with suppress(SymboundError):  # a huge factor may be outweighed by a tiny one
            self._spent += 0.5
            return float(numeric.evaluate(chance, point, digits=12))
        return math.nan

    def _estimate(self, case: Case | None) -> Trial | None:
        self._spent += 0.2
        if case is None:
            return None
        rough = Rough()
        try:
            model = case.family(self.problem, case.point, case.design, rough)
            weight, bound = model.weight_of_bad_event(), self._bound(case.point, model)
        except (Unfit, OverflowError) as obstacle:
            self.obstacles[str(obstacle)] += 1
            return None
        finally:
            self._spent += 0.8 + rough.work / _ELEMENTS_A_CASE
        self.tried[case.family, model.simulated] += 1
        self.vacuous += not bound < 1
        probability = float(weight / model.total)
        doubt = (
            3 * math.sqrt(weight * (1 - probability) + (bound > 0)) / model.total
            if model.simulated
            else model.noise
        )
        return Trial(
            case, probability - doubt, bound, _excess(probability - doubt, bound), len(model.weights)
        )

    def _accepted(self, trial: Trial) -> Failure | None:
        """Floats cannot tell a tie from a narrow failure, so the first few ties are settled too."""
        if trial.excess < -_TIE or (
            trial.excess <= _TIE and (self._ties >= _MOST_TIES or trial.outcomes > 1200)
        ):
            return None
        if trial.excess <= _TIE:
            self._ties += 1
            return self._confirmed(trial.case)
        simplest = self._shrunk(trial.case)
        return self._confirmed(simplest) or (self._confirmed(trial.case) if simplest != trial.case else None)

    def _shrunk(self, case: Case) -> Case:
        def fails(case: Case) -> bool:
            return bool((trial := self._estimate(case)) and trial.excess > _TIE)

        for _ in range(6):
            before = case
            for key in case.numbers():
                case = next(filter(fails, self.cases.simpler(case, key)), case)
            if case == before:
                break
        return case

    def _confirmed(self, case: Case) -> Failure | None:
        self._spent += 20
        fresh = case._replace(design=case.design._replace(seed=self.cases.random.getrandbits(64)))
        with suppress(Unfit, SymboundError):
            model = case.family(self.problem, fresh.point, fresh.design, Exact())
            weight, operands = (
                int(model.weight_of_bad_event()),
                model.operands(self.problem.chance, bindings={}),
            )
            scalars = {leaf: only(value) for leaf, value in operands.items()}
            bound = exact.substitute(self.problem.chance, {leaf: as_sympy(v) for leaf, v in scalars.items()})
            probability = Fraction(weight, model.total)
            exceeds = numeric.holds_at(
                Relation(_PROBABILITY, ">", self.problem.chance), scalars | {_PROBABILITY: probability}
            )
            if exceeds and (not model.simulated or self._is_significant(weight, model.total, bound)):
                return Failure(case, model, probability, bound)
        return None

    def _is_significant(self, hits: int, trials: int, bound: sp.Expr) -> bool:
        """An exact binomial test. The nth gets 1/(n (n + 1)) of the rate, and those shares sum to 1."""
        self.simulations += 1
        level = FALSE_ALARM_RATE / (self.simulations * (self.simulations + 1))
        if numeric.sign(bound) != 1:
            return True
        ceiling = min(
            sp.Rational(*max(float(numeric.evaluate(bound, digits=6)), 1e-15).as_integer_ratio()), 1
        )
        return bool(
            numeric.holds_at(Relation(Bin(trials - hits, trials, 1 - ceiling), "<=", as_sympy(level)))
        )
