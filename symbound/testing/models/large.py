"""Classes too large to list, known through the members whose training errors are the most misleading."""

from __future__ import annotations

from typing import Any

import numpy as np
import sympy as sp

from symbound.statements import events
from symbound.statements.events import Quantified
from symbound.statements.quantities import depends_on_sample, variance, worst_gap
from symbound.symbols import D, S
from symbound.testing.models.learning import Learning
from symbound.testing.models.model import Bindings, Unfit
from symbound.testing.models.tables import compositions
from symbound.testing.problem import Problem

_MOST_DRAWS, _MOST_PAIRED_DRAWS, _MOST_MEMBERS = 5000, 100, 10**15
_MOST_POINTS, _MOST_EXACT_BITS = 10**4, 1500


def _powers(weights: Any, total: int, exponent: int) -> tuple[Any, int, int]:
    """Each (weight/total)^exponent as a whole weight, their total, and how much too small each may be."""
    if total.bit_length() * exponent <= _MOST_EXACT_BITS:
        return weights**exponent, total**exponent, 0
    base = result = (weights << _MOST_EXACT_BITS) // total
    for bit in f"{exponent:b}"[1:]:
        result = result * result >> _MOST_EXACT_BITS
        result = result * base >> _MOST_EXACT_BITS if bit == "1" else result
    return result, 1 << _MOST_EXACT_BITS, 2 * exponent


class _Large(Learning):
    complete = False

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        plain = problem.has_one_independent_sample
        special = any(map(problem.clauses, ("compression", "differences")))
        return super().suits(problem) and plain and bool(problem.quantifiers) and not special

    def binomial(self, size: int, p: Any) -> tuple[Any, Any]:
        return self.arithmetic.chances(compositions(size, 2), [p, 1 - p], None)

    def quantity(self, call: sp.Expr, bindings: Bindings) -> Any:
        if call.func == variance and call.args[1:] in ((D,), (S,)):
            rate = self.picked(self.rates[call.args[1]], self.row(call.args[0], bindings))
            size = self.sample_size(S)
            if call.args[1] == D or size > 1:
                return (
                    self.width**2
                    * rate
                    * (1 - rate)
                    * (1 if call.args[1] == D else self.one * size / (size - 1))
                )
        return super().quantity(call, bindings)


class Independent(_Large):
    """Hypotheses that err independently with one chance. An outcome is the fewest errors that any makes, or
    the most, or the number furthest from the mean; and, where it matters, the errors of a better member."""

    title = "independent hypotheses"
    standard_variants = (0, 1, 2)

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        return super().suits(problem) and not problem.clauses("class")

    def build(self) -> None:
        self.paired = "best" in self.problem.roles
        size = self.sample_size(S, _MOST_PAIRED_DRAWS if self.paired else _MOST_DRAWS)
        allowed = 2 ** (self.most_shattered(50) + 1) - 1 if self.problem.dimensions else _MOST_MEMBERS
        self.members = self.most_members(min(1 + self.design.size**2, allowed, _MOST_MEMBERS))
        if self.members < 2:
            raise Unfit("no model has so few hypotheses")
        self.require_dimension(self.members.bit_length() - 1)
        self.p = self.arithmetic.number(self.design.p)
        counts = self._most_striking_first(size)
        self.weights, self.total = self._first_among(self.members - self.paired, counts)
        self.chances, seen = [self.p], [counts]
        if self.paired:
            self.chances.append(self.p * self.arithmetic.number(self.design.q))
            own, total = self.binomial(size, self.chances[1])
            self.weights, self.total = np.outer(own, self.weights).ravel(), self.total * total
            seen = [np.tile(counts, size + 1), np.repeat(np.arange(size + 1), size + 1)]
        self.rates = {D: np.array(self.chances)[:, None], S: np.array(seen) * (self.one / size)}

    def _most_striking_first(self, size: int) -> Any:
        counts = np.arange(size + 1)
        least_matters = "erm" in self.problem.roles or any(
            q.func == worst_gap for q in self.problem.quantities
        )
        if least_matters or self.design.variant % 3 == 0:
            return counts
        distances = abs(counts - size * float(self.design.p)) if self.design.variant % 3 == 1 else counts
        return np.argsort(-distances, kind="stable")

    def _first_among(self, members: int, counts: Any) -> tuple[Any, Any]:
        """For each count, the weight of some member having it and none an earlier one."""
        weights, total = self.binomial(len(counts) - 1, self.p)
        earlier = np.cumsum(np.concatenate((0 * weights[:1], weights[counts])))
        if not self.arithmetic.exact:
            return np.diff(-np.expm1(members * np.log1p(-np.minimum(earlier / total, 1)))), 1.0
        none_earlier, total, error = _powers(total - earlier, total, members)
        self.rounded = error > 0
        return np.maximum(-np.diff(none_earlier) - error, 0), total

    def reaches_the_sample(self, quantifier: Quantified) -> bool:
        posteriors = quantifier.domain.kind == "posteriors"
        return posteriors or any(map(depends_on_sample, events.terms(quantifier.body)))

    def labellings(self, points: int) -> int:
        return min(self.members, 1 << min(points, self.members.bit_length()))

    def describe(self) -> str:
        best = f", but for the best, with chance {self.chances[-1]}" if self.paired else ""
        return (
            f"{self.members} hypotheses that err independently with chance {self.p}{best}{self.loss_words()}"
        )


class Shattered(_Large):
    """Every labelling of many light points, beside a heavy one. An outcome is the number of light draws. The
    members listed are the target, one that errs only on light points unseen, and one that errs on all."""

    title = "every labelling of many points"

    def build(self) -> None:
        named = bool(self.problem.clauses("class"))
        wanted = self.design.size**2 if self.design.variant % 2 else _MOST_POINTS
        self.points = self.most_shattered(min(wanted, _MOST_POINTS) + named) - named
        if self.points < 1:
            raise Unfit("no model has so few hypotheses")
        self.members = 2**self.points
        self.require_dimension(self.points)
        size, self.p = self.sample_size(S, _MOST_DRAWS), self.arithmetic.number(self.design.p)
        self.weights, self.total = self.binomial(size, self.p)
        light = np.arange(size + 1)
        unseen = np.maximum(self.points - light, 0)
        self.rates = {
            D: np.array([0 * light, unseen, 0 * light + self.points]) * (self.p / self.points),
            S: np.array([0 * light, 0 * light, light]) * (self.one / size),
        }

    def labellings(self, points: int) -> int:
        return 1 << min(points, self.points)

    def quantity(self, call: sp.Expr, bindings: Bindings) -> Any:
        if call.func == worst_gap:
            raise Unfit("this model does not list the member with the largest gap")
        return super().quantity(call, bindings)

    def describe(self) -> str:
        return f"every labelling of {self.points} points of mass {self.p / self.points}{self.loss_words()}"
