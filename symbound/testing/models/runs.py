"""Runs of the reference learners against an adversary, as models of "the learner makes M mistakes"."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from random import Random

import numpy as np

from symbound.classes import from_matrix, learners
from symbound.testing.models.model import Model, Unfit
from symbound.testing.problem import Problem

_MOST_HYPOTHESES, _MOST_VARIABLES, _VARIANTS = 32, 8, 4


@lru_cache(maxsize=256)
def _halving(size: int, variant: int) -> int:
    """The most mistakes over all targets, for a class that is all labellings or else drawn at random."""
    random, points = Random(variant), size.bit_length() + variant
    rows = [*product((0, 1), repeat=points)]
    rows = random.sample(rows, size) if variant else rows[:size]
    listed = from_matrix(rows)
    return max(learners.halving(listed, list(enumerate(target))).mistakes for target in rows)


@lru_cache(maxsize=256)
def _elimination(variables: int, variant: int) -> int:
    """The target is always true; the examples falsify one more literal each, or are drawn at random."""
    random = Random(variant)
    steps = [tuple(int(i < step) for i in range(variables)) for step in range(variables + 1)]
    drawn = [tuple(random.randrange(2) for _ in range(variables)) for _ in range(4 * variables)]
    return learners.conjunction(variables, [(point, 1) for point in (drawn if variant else steps)]).mistakes


class Run(Model):
    """A run can be stopped after any of its mistakes, so it is a model for every smaller number too."""

    title = "runs of the reference learners"

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        online = problem.clauses("halving") or problem.clauses("elimination")
        others = problem.dimensions or problem.clauses("shatters") or problem.clauses("class")
        return bool(online) and not (others or problem.samples)

    def build(self) -> None:
        self.weights, self.total, variant = np.ones(1, int), 1, self.design.variant % _VARIANTS
        size = min(
            (self.floor(size, _MOST_HYPOTHESES) for size in self.problem.sizes), default=_MOST_HYPOTHESES
        )
        runs = [(clause, _halving(size, variant)) for clause in self.problem.clauses("halving")]
        for clause in self.problem.clauses("elimination"):
            runs.append((clause, _elimination(self.floor(clause.values[0], _MOST_VARIABLES), variant)))
        if any(self.floor(clause.values[-1], most + 1) > most for clause, most in runs):
            raise Unfit("no run of the learner makes so many mistakes")

    def describe(self) -> str:
        return "a run of the reference learner"
