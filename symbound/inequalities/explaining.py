"""Proofs, counterexamples and failures in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

import sympy as sp

from symbound import exact, numeric
from symbound.errors import SymboundError
from symbound.inequalities.goals import Proof, Step
from symbound.inequalities.linear import Fact
from symbound.inequalities.proving import Attempt
from symbound.inequalities.search import OBVIOUS
from symbound.inequalities.translation import readable, readable_relation
from symbound.relations import Relation
from symbound.statements.prose import Math, Prose, Template, listed, prose

_IN_SENTENCE, _MAX_STEPS = 4, 40
_LONG = 16  # terms of a goal that is not worth showing


def _walk(proofs: Iterable[Proof]) -> Iterator[Proof]:
    """The steps that are not obvious, from the claim down, each once."""
    pending, seen = list(proofs)[::-1], set()
    while pending:
        proof = pending.pop()
        if proof.step is not OBVIOUS and proof.goal not in seen:
            seen.add(proof.goal)
            pending += reversed(proof.parts)
            yield proof


def _phrase(step: Step) -> Prose:
    return prose(
        step.reason, *(readable_relation(d) if isinstance(d, Fact) else readable(d) for d in step.details)
    )


def proof_sentence(proofs: Sequence[Proof], lemmas: Sequence[Relation] = ()) -> Prose:
    steps = {(proof.step.reason, proof.step.details): proof.step for proof in _walk(proofs)} or {
        None: OBVIOUS
    }
    phrases: list[str | Math | Prose] = [_phrase(step) for step in islice(steps.values(), _IN_SENTENCE)]
    if len(steps) > _IN_SENTENCE:
        phrases[-1] = f"{len(steps) - _IN_SENTENCE + 1} more steps"
    given = prose("Given {}, this", listed(list(lemmas))) if lemmas else prose("This")
    return prose("{} follows by {}.", given, listed(phrases))


def proof_steps(proofs: Sequence[Proof]) -> tuple[Prose, ...]:
    """A sentence for each step, which names the later steps that it rests on."""
    steps = list(_walk(proofs))
    if len(steps) > _MAX_STEPS:
        return ()
    numbers = {proof.goal: number for number, proof in enumerate(steps, 1)}
    sentences = []
    for proof in steps:
        rests_on = list(
            dict.fromkeys(str(numbers[part.goal]) for part in proof.parts if part.goal in numbers)
        )
        source = (
            prose(f", from step{'s' * (len(rests_on) > 1)} {{}}", listed([*rests_on]))
            if rests_on
            else Prose()
        )
        sentences.append(prose("{} by {}{}.", _goal(proof, proofs), _phrase(proof.step), source))
    return tuple(sentences)


def _goal(proof: Proof, roots: Sequence[Proof]) -> Prose:
    goal = proof.goal
    claim = readable_relation(goal.fact) if len(goal.poly) <= _LONG else "the resulting inequality holds"
    standing = {fact.poly for root in roots for fact in root.goal.context.facts}
    new = [
        readable_relation(f) for f in goal.context.facts if f.poly not in standing and len(f.poly) <= _LONG
    ]
    return prose("Where {}, we have {}", listed([*new]), claim) if new else prose("We have {}", claim)


def place(point: Mapping[sp.Expr, sp.Expr]) -> Prose:
    return listed([Relation(x, "==", value) for x, value in point.items()])


def failure(relation: Relation, point: Mapping[sp.Expr, sp.Expr]) -> Prose:
    """ "the left side is ... and the right side is ...", with enough digits to tell them apart."""
    sides = relation.lhs, relation.rhs
    if numeric.holds_at(Relation(relation.lhs, "==", relation.rhs), point):
        return prose("both sides are {}", _value(relation.lhs, point, 6))
    with suppress(SymboundError):
        for digits in (6, 12, 25):
            left, right = (numeric.evaluate(side, point, digits - 2) for side in sides)
            if left != right:
                return prose(
                    "the left side is {} and the right side is {}", *(_value(s, point, digits) for s in sides)
                )
    gap = _value(sp.Add(relation.lhs, sp.Mul(-1, relation.rhs, evaluate=False), evaluate=False), point, 6)
    return prose(
        "the right side is {}, and the left side minus the right is {}", _value(relation.rhs, point, 6), gap
    )


def _value(expr: sp.Expr, point: Mapping[sp.Expr, sp.Expr], digits: int) -> Math | Prose:
    if (value := exact.substitute(expr, point)).is_Rational and max(abs(value.p), value.q) < 10**6:
        return value
    with suppress(SymboundError):
        real = numeric.evaluate(expr, point, digits)
        return real.math if real.is_exact else prose("about {}", real.math)
    return value if isinstance(value, Template) else prose("beyond what can be printed")


def gap(relation: Relation, attempt: Attempt) -> Prose:
    """What was left to prove, and what was tried."""
    if attempt.undefined:
        return prose("It is defined if {}, which could not be proved.", attempt.undefined)
    left = readable_relation(attempt.left) if attempt.left and len(attempt.left.poly) <= _LONG else relation
    tried = listed(
        [OBVIOUS.reason.replace(" and", ","), *attempt.tried] if attempt.tried else [OBVIOUS.reason]
    )
    return prose(
        "No proof and no counterexample was found. The goal left was {}, after trying {}.", left, tried
    )
