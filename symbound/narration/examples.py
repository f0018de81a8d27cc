"""The right side of a guarantee or fact, with numbers put in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound.narration.theorems import assumptions
from symbound.relations import Relation
from symbound.render import Detail, Typeset, text, with_numbers
from symbound.statements.events import substituted
from symbound.statements.prose import (
    Block,
    Display,
    Environment,
    Prose,
    Row,
    Template,
    listed,
    paragraph,
    prose,
)
from symbound.statements.steps import Statement


@dataclass(frozen=True, repr=False)
class WorkedLimit(Typeset):
    """``claim`` is the inequality in plain symbols, and ``value`` its right side at ``values``."""

    statement: Statement
    claim: Relation
    values: tuple[tuple[sp.Expr, sp.Expr], ...]
    value: Any

    @property
    def heading(self) -> str:
        return "A worked example"

    def _outcome(self) -> Prose:
        sign = (r"\le", "≤") if self.claim.op[0] != ">" else (r"\ge", "≥")
        return prose(
            "{}", Template(f"#1 {sign[0]} #2", f"#1 {sign[1]} #2", (self.claim.lhs, self.value.math))
        )

    def blocks(self, detail: Detail) -> tuple[Block, ...]:
        values, claim = dict(self.values), self.claim
        given = [Template("#1 = #2", "#1 = #2", (name, with_numbers(name, values))) for name in values]
        opening = prose("Take {}. Then", listed(given)) if given else prose("Here")
        if self.statement.kind == "guarantee":
            confidence = 1 - substituted(self.statement.chance, values)
            opening += prose(" with probability at least {},", with_numbers(_LEVEL, {_LEVEL: confidence}))
        rows = (
            Row(claim.lhs, claim.op, claim.rhs),
            Row(None, "==", with_numbers(claim.rhs, values)),
            Row(None, ">=" if claim.op[0] == ">" else "<=", self.value.math),
        )
        vacuous = [prose("This is vacuous: it is true of every hypothesis.")] if self.value.vacuous else []
        return Environment("example", (paragraph(opening, Display(rows), *vacuous),)), *assumptions(
            self.statement
        )

    def __repr__(self) -> str:
        return f"<Example ({self.statement.label}): {text(self._outcome())}>"


_LEVEL = sp.Symbol("p")
