"""From a statement to numbers: it poses an inequality in plain symbols, and the solver does the rest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sympy as sp

from symbound import exact
from symbound.errors import InputError
from symbound.functions import BinInv, HypInv
from symbound.parsing import as_symbol
from symbound.proof.kernel import Result
from symbound.proof.logic import with_known_ranges
from symbound.relations import Region, Relation
from symbound.render import Typeset, text
from symbound.solving import Solution, solve_relation
from symbound.statements.events import Holds, Quantified, substituted
from symbound.statements.prose import Prose, prose
from symbound.statements.quantities import errors, is_sample, quantities
from symbound.symbols import default_ranges, eps, err

RISK, ERRORS, ERROR_RATE = sp.symbols("risk errors error_rate")


def _is_training_error(quantity: sp.Expr) -> bool:
    return quantity.func == err and is_sample(quantity.args[-1])


def _in_plain_symbols(
    result: Result, relation: Relation, counted: bool
) -> tuple[Relation, Region, dict[sp.Expr, sp.Expr]]:
    """Each opaque quantity becomes an input named after it; the training error, a count if ``counted``."""
    opaque = quantities([relation.lhs, relation.rhs])
    inputs = {q: ERROR_RATE if _is_training_error(q) else sp.Symbol(q.func.__name__) for q in opaque}
    if len(set(inputs.values())) < len(inputs) or set(inputs.values()) & set(result.parameters):
        raise InputError(f"{text(relation)} has two quantities of one name, so it cannot take them as inputs")
    region = with_known_ranges(result.region, result.setting, [relation])
    size = result.setting.sample_size
    if size is not None and (
        any(q.func == errors for q in opaque) or (counted and ERROR_RATE in inputs.values())
    ):
        inputs |= {q: ERRORS / size for q in opaque if _is_training_error(q)}
        counts = Region((Relation(ERRORS, ">=", 0), Relation(ERRORS, "<=", size)), frozenset({ERRORS}))
        region = result.region & counts & _without(region, [q for q in opaque if inputs[q].has(ERRORS)])
    region = Region(substituted(region.conditions, inputs), region.integers)
    relation = substituted(relation, inputs)
    region = _without(region, quantities(side for c in region.conditions for side in (c.lhs, c.rhs)))
    return relation, default_ranges(relation.free_symbols - region.free_symbols - {RISK}) & region, inputs


def _without(region: Region, terms: list[sp.Expr]) -> Region:
    kept = (c for c in region.conditions if not (terms and (c.lhs.has(*terms) or c.rhs.has(*terms))))
    return Region(tuple(kept), region.integers)


def solution(result: Result, relation: Relation, unknown: object, counted: bool | None = None) -> Solution:
    symbol = as_symbol(unknown)
    if counted is None:
        counted = symbol == ERRORS or relation.slack.has(BinInv, HypInv)
    posed, region, inputs = _in_plain_symbols(result, relation, counted)
    caveats: list[Prose] = [prose("This rests on the assumption that {}.", claim) for claim in result.assumed]
    caveats += [
        prose(
            "The input {} stands for {}, which changes with {}: give a value that bounds it there.",
            name,
            q,
            symbol,
        )
        for q, name in inputs.items()
        if symbol in q.free_symbols
    ]
    solved = solve_relation(posed, symbol, region, necessary=result.kind == "fact" and symbol != RISK)
    return replace(solved, basis=result, caveats=tuple(caveats))


def _solved_for_risk(result: Result, relation: Relation, values: Mapping[str, object]) -> Solution:
    return solution(result, relation, RISK, counted=ERRORS.name in values)


def value(result: Result, relation: Relation, digits: int, values: Mapping[str, object]) -> Any:
    return _solved_for_risk(result, relation, values).evaluate(digits=digits, **values)


class Estimate(Result):
    """A statement of the form ``lhs <= expr`` or ``lhs >= expr``, perhaps of every hypothesis in a class."""

    @property
    def relation(self) -> Relation:
        event = self.event
        while isinstance(event, Quantified) and event.every:
            event = event.body
        if not isinstance(event, Holds):
            raise InputError(f"this {self.kind} is not a single inequality; conclude one from it with calc")
        return event.relation

    @property
    def expr(self) -> sp.Expr:
        return self.relation.rhs

    def solve(self, unknown: object) -> Solution:
        """Solve a fact as it stands. Solve a guarantee for its gap to be at most eps or, where its right
        side is not the training error plus a gap, for that side to be at most ``risk``."""
        if self.kind == "fact":
            return solution(self, self.relation, unknown)
        return solution(self, self._goal(), unknown)

    def _goal(self) -> Relation:
        observed = [q for q in quantities([self.expr]) if _is_training_error(q)]
        gap = exact.substitute(self.expr, dict.fromkeys(observed, 0))
        if self.relation.op[0] == "<" and self.expr - gap == sum(observed) and not gap.has(BinInv, eps):
            return Relation(gap, "<=", eps)
        return self._limit()

    def _limit(self) -> Relation:
        return Relation(self.expr, ">=" if self.relation.op[0] == ">" else "<=", RISK)

    def evaluate(self, /, digits: int = 15, **values: object) -> Any:
        """The right side, rounded outwards. Give the training error as ``errors=`` or ``error_rate=``, and
        any other observed quantity by its name."""
        return value(self, self._limit(), digits, values)

    def example(self, /, digits: int = 15, **values: object) -> Typeset:
        """The right side as a worked example."""
        return _solved_for_risk(self, self._limit(), values).example(digits, **values)
