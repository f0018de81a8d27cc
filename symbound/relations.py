"""Relations and regions that SymPy cannot collapse to True or False."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

import sympy as sp

Op = Literal["<=", "<", ">=", ">", "==", "!="]

_FLIPPED: dict[Op, Op] = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "==", "!=": "!="}
_NEGATED: dict[Op, Op] = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


@dataclass(frozen=True)
class Relation:
    """``lhs op rhs``, with the sides kept as they were given.

    ``partial`` holds the unevaluated powers (so also quotients and roots), logarithms and other partial
    operations of the text that the relation was read from: SymPy turns x/x into 1, and this remembers 1/x.
    """

    lhs: sp.Expr
    op: Op
    rhs: sp.Expr
    partial: tuple[sp.Expr, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        for side in ("lhs", "rhs"):
            object.__setattr__(self, side, sp.sympify(getattr(self, side), strict=True))

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return self.lhs.free_symbols | self.rhs.free_symbols

    @property
    def strict(self) -> bool:
        return self.op in ("<", ">")

    @property
    def slack(self) -> sp.Expr:
        """The larger side minus the smaller: positive where an inequality holds with room to spare."""
        return self.rhs - self.lhs if self.op in ("<=", "<") else self.lhs - self.rhs

    def flipped(self) -> Relation:
        """The same relation, read from right to left."""
        return Relation(self.rhs, _FLIPPED[self.op], self.lhs, self.partial)

    def negated(self) -> Relation:
        return Relation(self.lhs, _NEGATED[self.op], self.rhs, self.partial)

    def map(self, change: Callable[[sp.Expr], sp.Expr]) -> Relation:
        """The relation with ``change`` applied to each side and inside each partial operation."""
        partial = tuple(node.func(*map(change, node.args), evaluate=False) for node in self.partial)
        return Relation(change(self.lhs), self.op, change(self.rhs), partial)

    def _sympy_(self) -> sp.Basic:
        return sp.Rel(self.lhs, self.rhs, self.op, evaluate=False)

    def __repr__(self) -> str:
        return f"{self.lhs} {self.op} {self.rhs}"


@dataclass(frozen=True)
class Region:
    """The points that meet every condition, with whole numbers for the symbols in ``integers``."""

    conditions: tuple[Relation, ...] = ()
    integers: frozenset[sp.Symbol] = frozenset()

    def __and__(self, other: Region) -> Region:
        return Region(self.with_conditions(other.conditions).conditions, self.integers | other.integers)

    def with_conditions(self, conditions: Iterable[Relation]) -> Region:
        kept: dict[Relation, Relation] = {}
        for condition in (*self.conditions, *conditions):
            earlier = kept.setdefault(condition, condition)
            # Equal conditions, such as x <= 4 and sqrt(x)^2 <= 4, may differ in where they are defined.
            if condition.partial and condition.partial != earlier.partial:
                kept[condition] = replace(
                    earlier, partial=tuple(dict.fromkeys(earlier.partial + condition.partial))
                )
        return Region(tuple(kept.values()), self.integers)

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return set(self.integers).union(*(condition.free_symbols for condition in self.conditions))
