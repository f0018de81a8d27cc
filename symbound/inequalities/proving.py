"""One attempt to prove a relation, definedness included, within a budget."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from symbound.inequalities import domain, methods
from symbound.inequalities.algebra import core
from symbound.inequalities.budget import limited
from symbound.inequalities.goals import Goal, Proof
from symbound.inequalities.linear import Fact
from symbound.inequalities.methods.cases import contradictions
from symbound.inequalities.search import Search, Tactic
from symbound.inequalities.translation import Reader
from symbound.relations import Region, Relation


class Effort(NamedTuple):
    tactics: tuple[Tactic, ...]
    work: int
    screened: bool = True


QUICK = Effort(methods.QUICK, 8_000, screened=False)
MODERATE = Effort(methods.ALL, 40_000)
FULL = Effort(methods.ALL, 500_000)


@dataclass
class Attempt:
    """``undefined`` is a condition for the relation to be defined that was not proved."""

    proved: bool = False
    proofs: list[Proof] = field(default_factory=list)
    undefined: Relation | None = None
    left: Fact | None = None
    tried: tuple[str, ...] = ()


def attempt(relation: Relation, region: Region, effort: Effort, lemmas: Iterable[Relation] = ()) -> Attempt:
    """``lemmas`` are taken to be defined and true throughout the region."""
    result, search = Attempt(), Search(effort.tactics, effort.screened)
    with limited(effort.work):
        reader = Reader(region)
        for needed in domain.conditions(domain.parts(relation), reader.shows, reader.is_whole):
            result.undefined = needed
            facts = [fact for fact in reader.facts(needed) if not reader.context.shows(*fact)]
            if not all(search.prove(Goal(reader.context, *fact)) for fact in facts):
                return result
            reader.learn([Fact(core(f, reader.context), strict) for f, strict in facts], implied=True)
            result.undefined = None
        for lemma in lemmas:
            reader.assume(lemma, implied=True)
        for fact in reader.facts(relation):
            if (proof := search.prove(Goal(reader.context, *fact))) is None:
                break
            result.proofs.append(proof)
        else:
            result.proved = True
    if not result.proved and effort is FULL:
        result.tried = tuple(search.tried)
        with limited(QUICK.work):
            result.left = search.simplest_open_goal()
    return result


@lru_cache(maxsize=8192)
def holds(relation: Relation, region: Region, effort: Effort, _partial: tuple[sp.Expr, ...]) -> bool:
    """``_partial`` is the relation's, and belongs in the key: relations that differ only in it compare equal."""
    return attempt(relation, region, effort).proved


def is_empty(region: Region, effort: Effort) -> bool:
    """True only if no point meets the conditions."""
    with limited(effort.work):
        context, search = Reader(region).context, Search(effort.tactics)
        return context.empty or any(search.prove(goal) for goal in contradictions(context))
    return False
