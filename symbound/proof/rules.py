"""The rules that join statements: union bounds and case splits; and bounds that need no premise."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

import sympy as sp

from symbound.errors import InputError, StepError, unknown_name
from symbound.inequalities import holds
from symbound.narration import event_math
from symbound.proof import citations
from symbound.proof.bounds import Bound, Guarantee, require_defined
from symbound.proof.conditions import ranges_by_name, requiring, stated, where_defined, with_named_ranges
from symbound.proof.facts import Fact
from symbound.proof.inputs import GivenClass, as_class, as_event, as_parameter
from symbound.proof.kernel import derive, inherited
from symbound.proof.links import Grounds, as_reason, checked_link, refusal
from symbound.proof.logic import implies
from symbound.relations import Region, Relation
from symbound.render import text
from symbound.statements import events
from symbound.statements.events import Event, Junction, Quantified, substituted
from symbound.statements.prose import Prose, prose
from symbound.statements.quantities import depends_on_sample, length, prior
from symbound.statements.setting import (
    Clause,
    Setting,
    bounded_loss,
    class_name,
    finite_class,
    independent_sample,
    supposing,
)
from symbound.statements.steps import Step
from symbound.statements.variables import POINTS, Domain, Hypothesis
from symbound.symbols import delta, err

Chancy = TypeVar("Chancy", Bound, Guarantee)


def union(
    *statements: Chancy, over: object = None, excluding: Hypothesis | None = None, weights: str | None = None
) -> Chancy:
    """The union bound: P(A or B or ...) is at most the sum of the bounds.

    With ``over``, the one statement is about a fixed hypothesis, and the result is about the whole class.
    ``excluding`` names a member for which the bad event is impossible, which saves one term. With
    ``weights`` ("prior" or "code") the class may be countably infinite, and delta is shared out by weight.
    """
    if len(statements) == 1 and isinstance(statements[0], Iterable) and not isinstance(statements[0], str):
        statements = tuple(statements[0])
    if {type(statement) for statement in statements} not in ({Bound}, {Guarantee}):
        raise InputError("union takes one or more bounds, or one or more guarantees")
    if over is None:
        if excluding is not None or weights is not None:
            raise InputError("excluding= and weights= belong to a union over a class; pass over= too")
        return _union_of(statements)
    if len(statements) > 1:
        raise InputError("a union over a class takes one statement, about a fixed hypothesis")
    if weights is not None:
        return _weighted_union(statements[0], as_class(over), weights)
    return _union_over(statements[0], as_class(over), excluding)


def _union_of(statements: tuple[Chancy, ...]) -> Chancy:
    samples: dict[Any, Clause] = {}
    parts = tuple(_on_its_own_sample(statement, samples) for statement in statements)
    joined = events.any_of if parts[0].kind == "bound" else events.all_of
    event, total = joined(*(part.event for part in parts)), sp.Add(*(part.chance for part in parts))
    return derive(
        type(parts[0]), event, total, Step("union", parts, citation=citations.UNION), *inherited(parts)
    )


def _on_its_own_sample(statement: Chancy, samples: dict[Any, Clause]) -> Chancy:
    """Samples of different sizes are different samples, so err(h, S) must not name them both."""
    hypotheses = {h for term in events.terms(statement.event) for h in term.atoms(Hypothesis)}
    tied_to_s = _speaks_of_points(statement.event) or any(h.depends_on_sample for h in hypotheses)
    own = [clause.subject for clause in statement.setting.find("sample")]
    for clause in statement.setting.find("sample"):
        if samples.setdefault(clause.subject, clause) != clause and not tied_to_s:
            names = (sp.Symbol(f"S_{i}") for i in count(len(samples) + 1))
            renaming = {
                clause.subject: next(name for name in names if name not in samples and name not in own)
            }
            statement = derive(
                type(statement),
                substituted(statement.event, renaming),
                statement.chance,
                Step("subs", (statement,), subject=renaming),
                statement.region,
                statement.setting.substituted(renaming),
            )
            samples.update(
                (renamed.subject, renamed) for renamed in Setting((clause,)).substituted(renaming).clauses
            )
    return statement


def over_class(
    statement: Chancy, domain: Domain, event: Event | None = None
) -> tuple[Event, Setting, Hypothesis]:
    """The event and setting of a statement about one fixed hypothesis, made to range over a class."""
    event = event or statement.event
    free = [h for h in events.free_symbols(event) if isinstance(h, Hypothesis) and h.role == "arbitrary"]
    if len(free) != 1:
        raise StepError(
            "a union over a class needs a statement about exactly one arbitrary fixed hypothesis, such as"
            f" hoeffding() gives; this one has {len(free) or 'none'}"
        )
    (fixed,) = free
    if fixed.domain not in (None, domain):
        raise StepError(f"the statement is about members of {text(class_name(fixed.domain))}, another class")
    if fixed in statement.chance.free_symbols | statement.region.free_symbols:
        raise StepError(
            f"the bound or its conditions vary with {text(fixed)}; relax it to a common bound first"
        )
    variable = Hypothesis(fixed.name, "arbitrary", domain)

    def bound_in(every: bool, body: Event) -> Event:
        return Quantified(every, (variable,), domain, substituted(body, {fixed: variable}))

    premises = (
        bound_in(True, p) if fixed in events.free_symbols(p) else p for p in statement.setting.premises
    )
    setting = replace(statement.setting, premises=tuple(premises))
    return bound_in(statement.kind == "guarantee", event), setting, fixed


def _union_over(statement: Chancy, over: GivenClass, excluding: Hypothesis | None) -> Chancy:
    if over.size == sp.oo:
        raise StepError(
            "the union bound adds one term for each hypothesis, so over an infinite class it gives infinity;"
            " count labellings instead, as the VC bounds do, or weight the terms with weights='prior'"
        )
    event, setting, _ = over_class(statement, over.domain)
    setting &= over.setting & finite_class(over.domain, over.size)
    region = requiring(statement.region & over.region, [Relation(over.size, ">=", 1)], of="a class")
    if excluding is not None:
        assert isinstance(event, Quantified)
        if (
            not isinstance(excluding, Hypothesis)
            or excluding.domain != over.domain
            or excluding.depends_on_sample
        ):
            raise StepError("excluding= takes a member of the class that is fixed before the sample is drawn")
        own_term = event.at((excluding,))
        _require_impossible(events.negation(own_term) if event.every else own_term, region, setting)
    terms = over.size if excluding is None else over.size - 1
    step = Step("union over", (statement,), subject=excluding, citation=citations.UNION)
    return derive(type(statement), event, terms * statement.chance, step, region, setting)


def _weighted_union(statement: Chancy, over: GivenClass, weights: str) -> Chancy:
    if weights not in ("prior", "code"):
        raise unknown_name("weights", weights, ("prior", "code"))
    on_delta = [condition for condition in statement.region.conditions if delta in condition.free_symbols]
    for_any_delta = set(on_delta) <= set(ranges_by_name([delta]).conditions)
    if (
        statement.chance != delta
        or not for_any_delta
        or statement.setting.substituted({delta: 0}) != statement.setting
    ):
        raise StepError("a weighted union needs a statement that fails with probability delta, for any delta")
    fixed = over_class(statement, over.domain)[2]
    weight = prior(fixed) if weights == "prior" else 2 ** -length(fixed)
    event, setting, _ = over_class(
        statement, over.domain, substituted(statement.event, {delta: delta * weight})
    )
    scheme, sum_at_most_one = _WEIGHTS[weights]
    named = prior(fixed) if weights == "prior" else length(fixed)
    setting &= over.setting & supposing(
        "weights", scheme, class_name(over.domain), named, subject=over.domain
    )
    step = Step(
        "weighted union", (statement,), prose(sum_at_most_one), subject=weight, citation=citations.UNION
    )
    return derive(type(statement), event, delta, step, statement.region & over.region, setting)


_WEIGHTS = {
    "prior": (
        "Let {} be countable, with positive weights {} that are fixed in advance and sum to at most 1.",
        "The weights sum to at most 1",
    ),
    "code": (
        "Let {} be countable, with a prefix-free code, fixed in advance, whose words have {} bits.",
        "By Kraft's inequality the weights sum to at most 1",
    ),
}


def cases(split: object, when_true: Bound, when_false: Bound) -> Bound:
    """One bound from two on the same event: the first where ``split`` holds, the second where it fails.
    The result has the first one's right side, which the second must not exceed."""
    if not (isinstance(when_true, Bound) and isinstance(when_false, Bound)):
        raise InputError("cases takes a condition, then a bound for each of its two outcomes")
    if when_true.event != when_false.event:
        raise StepError(
            "the two cases bound different events; use includes(...) to bring them to the same one"
        )
    conditions = stated(split).conditions
    if len(conditions) != 1:
        raise InputError("cases splits on one condition; nest it to split on more")
    (condition,) = conditions
    sides = (as_parameter(condition.lhs, "the split"), as_parameter(condition.rhs, "the split"))
    both, setting = inherited([when_true, when_false])
    shared = Region(tuple(c for c in when_true.conditions if c in when_false.conditions), both.integers)
    region = where_defined(shared, sides, of="the split")
    for case, supposed in ((when_true, condition), (when_false, condition.negated())):
        within = shared.with_conditions([supposed])
        region = region.with_conditions(
            c for c in case.conditions if c not in within.conditions and not holds(c, within)
        )
    claim, second_case = Relation(when_false.expr, "<=", when_true.expr), condition.negated()
    failure = f"where {text(second_case)}, the second bound has to be at most the first, but"
    link = checked_link(
        claim, Grounds(), region.with_conditions([second_case]), setting, reason=None, failure=failure
    )
    step = Step("cases", (when_true, when_false), links=(link,), subject=condition)
    return derive(Bound, when_true.event, when_true.expr, step, region, setting)


def _without_premise(event: object, where: Region) -> tuple[Event, Region, Setting]:
    """A caller's event, in the setting of the statement that it came from, or else in the usual one."""
    event = as_event(event)
    setting = event.origin[1] if event.origin else _usual_setting(event)
    sizes = [clause.values[1] for kind in ("sample", "size", "vc") for clause in setting.find(kind)]
    region = with_named_ranges(
        where, events.free_symbols(event).union(*(size.free_symbols for size in sizes))
    )
    require_defined(event, region, setting)
    return event, region, setting


def _usual_setting(event: Event) -> Setting:
    terms = events.terms(event)
    setting = bounded_loss() if any(term.has(err) for term in terms) else Setting()
    sampled = _speaks_of_points(event) or any(map(depends_on_sample, terms))
    return independent_sample() & setting if sampled else setting


def _speaks_of_points(event: Event) -> bool:
    return any(isinstance(part, Quantified) and part.domain == POINTS for part in events.subevents(event))


def _require_impossible(event: Event, region: Region, setting: Setting) -> None:
    verdict = implies([event], Junction(False, ()), region, setting)
    if verdict is not None and verdict.status != "proved":
        raise refusal(prose("the claim that {} is impossible", event_math(event)), verdict)


def impossible(event: object, where: object = ()) -> Bound:
    """P(event) <= 0, for an event that cannot happen under the conditions."""
    event, region, setting = _without_premise(event, stated(where))
    _require_impossible(event, region, setting)
    return derive(
        Bound, event, sp.S.Zero, Step("definition", words=prose("the event cannot happen")), region, setting
    )


def trivial(event: object, where: object = ()) -> Bound:
    """P(event) <= 1."""
    event, region, setting = _without_premise(event, stated(where))
    return derive(
        Bound, event, sp.S.One, Step("definition", words=prose("no probability exceeds 1")), region, setting
    )


def assume(event: object, expr: object = None, where: object = (), reason: object = None) -> Any:
    """Take P(event) <= expr on trust or, with no ``expr``, that the event always holds. Every output that
    rests on the result says so. The event of another statement brings that statement's suppositions."""
    origin = getattr(event, "origin", None)
    event, region, setting = _without_premise(event, (origin[0] if origin else Region()) & stated(where))
    chance = sp.S.Zero if expr is None else as_parameter(expr, "the bound")
    region = where_defined(region, [chance], of="the bound")
    step = Step("assume", words=as_reason(reason) or Prose())
    return derive(Fact if expr is None else Bound, event, chance, step, region, setting)
