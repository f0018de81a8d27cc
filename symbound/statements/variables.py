"""Symbols that are not parameters: hypotheses, class labels and the variables of quantifiers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, Self

import sympy as sp


class Variable(sp.Symbol):
    """A label or a bound variable. It is not the plain symbol of its name, so `subs` cannot reach it."""

    __slots__ = ()


@dataclass(frozen=True)
class Domain:
    """What a quantifier ranges over. ``identity`` names a particular class, and ``content`` tells apart
    classes of one name."""

    kind: Literal["class", "posteriors", "points", "reals"]
    name: str = ""
    identity: str = ""
    content: str = ""

    @property
    def label(self) -> Variable:
        return Variable(self.name)


REALS = Domain("reals")
POINTS = Domain("points", "S")

Role = Literal["arbitrary", "best", "erm", "learned"]


class Hypothesis(Variable):
    """A hypothesis, with what the rules must know of it: its class, if any, and how it was chosen."""

    __slots__ = ("domain", "role")
    role: Role
    domain: Domain | None

    def __new__(cls, name: str, role: Role = "arbitrary", domain: Domain | None = None) -> Self:
        hypothesis = sp.Symbol.__xnew__(cls, name)
        hypothesis.role, hypothesis.domain = role, domain
        return hypothesis

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.name, self.role, self.domain), {}

    def _hashable_content(self) -> tuple[str, ...]:
        return self.name, self.role, repr(self.domain)

    @property
    def depends_on_sample(self) -> bool:
        return self.role in ("erm", "learned")
