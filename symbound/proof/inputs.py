"""What callers hand to a rule, read as terms, parameters, events and classes."""

from __future__ import annotations

from dataclasses import dataclass

import sympy as sp
from sympy.core.function import AppliedUndef

from symbound import exact
from symbound.errors import InputError, StepError
from symbound.parsing import as_expression, as_partial, as_relations
from symbound.relations import Region, Relation
from symbound.render import text
from symbound.statements import events
from symbound.statements.events import Event, Holds
from symbound.statements.quantities import OF_A_CLASS, OF_A_HYPOTHESIS, depends_on_sample, is_parameter
from symbound.statements.setting import Setting, class_name, supposing
from symbound.statements.variables import Domain, Hypothesis, Variable
from symbound.symbols import ClassLike, is_class

CLASS_H = Domain("class", "H")
FIXED = Hypothesis("h")
_BY_NAME = {
    "h": FIXED,
    "h_hat": Hypothesis("h_hat", "erm", CLASS_H),
    "h_star": Hypothesis("h_star", "best", CLASS_H),
}


def _with_labels(expr: sp.Expr) -> sp.Expr:
    """Typed text knows only plain symbols; in err(h_hat, D) or growth(H, m) the first is a label."""
    relabelled = {}
    for call in expr.atoms(AppliedUndef):
        if call.args and type(name := call.args[0]) is sp.Symbol:
            if call.func in OF_A_CLASS:
                relabelled[call] = call.func(Variable(name.name), *call.args[1:])
            elif call.func in OF_A_HYPOTHESIS:
                # Nothing is known of how any other hypothesis was chosen, so it may depend on the sample.
                hypothesis = _BY_NAME.get(name.name, Hypothesis(name.name, "learned"))
                relabelled[call] = call.func(hypothesis, *call.args[1:])
    return exact.substitute(expr, relabelled)


def as_term(value: object) -> sp.Expr:
    return _with_labels(as_expression(value))


def partial_operations(value: object) -> tuple[sp.Expr, ...]:
    """The operations of typed text that may be undefined, even if SymPy cancels them."""
    return Relation(0, "==", 0, as_partial(value)).map(_with_labels).partial


def labelled(region: Region) -> Region:
    return Region(tuple(condition.map(_with_labels) for condition in region.conditions), region.integers)


def as_parameter(value: object, name: str) -> sp.Expr:
    """A term that is settled before the sample is drawn."""
    term = as_term(value)
    if depends_on_sample(term):
        raise StepError(
            f"{name} = {text(term)} depends on the sample, but {name} has to be fixed before the sample is"
            " drawn: the probability is over that draw, and says nothing of a value chosen after looking"
        )
    if term.atoms(Hypothesis) or any(not is_parameter(part) for part in _outside_quantities(term)):
        raise StepError(f"{name} = {text(term)} mentions a hypothesis or a label; give a number or parameter")
    return term


def _outside_quantities(term: sp.Basic) -> set[sp.Symbol]:
    if isinstance(term, AppliedUndef):
        return set()
    return {term} if term.is_Symbol else set().union(*map(_outside_quantities, term.args))


def as_event(*parts: object) -> Event:
    """The event that all the parts hold; each is an event, or relations as text or SymPy."""
    return events.all_of(*map(_one_event, parts))


def _one_event(value: object) -> Event:
    if isinstance(value, Event):
        return value
    if isinstance(value, sp.Or):
        return events.any_of(*map(_one_event, value.args))
    if hasattr(value, "event"):
        raise InputError("expected an event, but got a whole statement; pass its .event")
    relations: tuple[Relation, ...] = as_relations(value)
    return events.all_of(*(Holds(relation.map(_with_labels)) for relation in relations))


@dataclass(frozen=True)
class GivenClass:
    """A class as a rule was given it: a letter that also stands for its size, a size, or a named class."""

    domain: Domain
    size: sp.Expr
    setting: Setting
    region: Region


def description_of(hypothesis_class: ClassLike, domain: Domain) -> Setting:
    return supposing(
        "class", "Let {} be the class {}.", class_name(domain), hypothesis_class.name, subject=domain
    )


def as_class(value: object) -> GivenClass:
    if is_class(value):
        domain = Domain("class", "H", value.name)
        return GivenClass(domain, value.size, description_of(value, domain), value.region)
    infinite = isinstance(value, float | sp.Basic) and value == sp.oo
    size = sp.oo if infinite else as_parameter(value, "the class")
    return GivenClass(Domain("class", size.name) if size.is_Symbol else CLASS_H, size, Setting(), Region())


def as_domain(label: object) -> Domain:
    """A class known only by its letter, for rules that count its labellings rather than its members."""
    if is_class(label) or not (letter := as_parameter(label, "the class")).is_Symbol:
        raise InputError(
            "over= takes a letter such as H here; put a particular class in afterwards with subs"
        )
    return Domain("class", letter.name)
