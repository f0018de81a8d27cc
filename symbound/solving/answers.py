"""The certified answer at given values: from the closed form where that applies, and else by a sweep."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import sympy as sp

from symbound.errors import DomainError, UndecidedError
from symbound.numeric import Real, Rounding, ceiling, evaluate, floor, holds_at, interval_function
from symbound.relations import Relation
from symbound.solving.chain import Chain, Direction
from symbound.solving.problem import Problem

_DOUBLE_BITS = 40


class Answer(NamedTuple):
    """``always`` says that the inequality holds wherever the conditions do, so that they set the value."""

    value: int | Real
    direction: Direction
    by_formula: bool = False
    always: bool = False

    @property
    def vacuous(self) -> bool:
        return isinstance(self.value, Real) and self.value.vacuous


def rounding(problem: Problem, direction: Direction) -> Rounding:
    """A sufficient value is rounded into the solutions, and a necessary one away from them."""
    return "up" if (direction == ">=") != problem.necessary else "down"


def answer(problem: Problem, values: Mapping[sp.Expr, sp.Expr], digits: int) -> Answer:
    chain = problem.chain if problem.answers_by_formula else None
    applies = chain is not None and all(holds_at(proviso, values) for proviso in chain.provisos)
    if chain and applies:
        try:
            if (value := _by_formula(problem, chain, values, digits)) is not None:
                return Answer(value, chain.direction, by_formula=True)
        except (DomainError, UndecidedError):
            pass  # The inequality itself may be defined, or settle a tie, where its formula does not.
    from symbound.solving.searching import Search

    return Search(problem, values, digits).answer(formula_applies=applies)


def _by_formula(
    problem: Problem, chain: Chain, values: Mapping[sp.Expr, sp.Expr], digits: int
) -> int | Real | None:
    """The value of the closed form, unless a condition on the unknown stands in its way."""
    solved = chain.relation
    if problem.whole and holds_at(problem.countable, values):
        step = 1 if chain.direction == ">=" else -1
        n = (ceiling if (step > 0) != solved.strict else floor)(solved.rhs, values) + step * solved.strict
        return n if _is_last_to_hold(problem, values, n, n - step) else None
    if not all(holds_at(check, values) for check in problem.boundary_checks):
        return None
    strict = solved.strict and not problem.necessary
    return evaluate(solved.rhs, values, digits, rounding(problem, chain.direction), strict, problem.is_risk)


def _is_last_to_hold(problem: Problem, values: Mapping[sp.Expr, sp.Expr], n: int, beyond: int) -> bool:
    point, outside = ({**values, problem.unknown: sp.Integer(x)} for x in (n, beyond))
    bits = n.bit_length()
    return (
        all(holds_at(limit, point) for limit in problem.limits)
        and _truth(problem.inequality, point, bits) is True
        and _truth(problem.inequality, outside, bits) is False
    )


def _truth(inequality: Relation, point: Mapping[sp.Expr, sp.Expr], bits: int) -> bool | None:
    """Beside a long answer the sides agree to about as many bits, so the precision starts above that."""
    if bits > _DOUBLE_BITS:
        enclosure = interval_function(inequality.slack, tuple(point))
        slack = enclosure(*((value, value) for value in point.values()), prec=64 * (bits // 32 + 2))
        if slack and slack.defined and slack.sign:
            return slack.sign > 0
    return holds_at(inequality, point)
