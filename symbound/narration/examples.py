"""The right side of a guarantee or fact, with numbers put in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound.narration.theorems import assumptions
from symbound.relations import Op, Relation
from symbound.render import Detail, Typeset, assignments, text, with_numbers
from symbound.statements.events import substituted
from symbound.statements.prose import (
    Block,
    Display,
    Environment,
    Row,
    compared,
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

    @property
    def _last_op(self) -> Op:
        return ">=" if self.claim.op[0] == ">" else "<="

    def blocks(self, detail: Detail) -> tuple[Block, ...]:
        values, claim = dict(self.values), self.claim
        opening = prose("Take {}. Then", assignments(values)) if values else prose("Here")
        if self.statement.kind == "guarantee":
            confidence = 1 - substituted(self.statement.chance, values)
            opening += prose(" with probability at least {},", with_numbers(_LEVEL, {_LEVEL: confidence}))
        rows = (
            Row(claim.lhs, claim.op, claim.rhs),
            Row(None, "==", with_numbers(claim.rhs, values)),
            Row(None, self._last_op, self.value.math),
        )
        vacuous = [prose("This is vacuous: it is true of every hypothesis.")] if self.value.vacuous else []
        return Environment("example", (paragraph(opening, Display(rows), *vacuous),)), *assumptions(
            self.statement
        )

    def __repr__(self) -> str:
        outcome = compared(self.claim.lhs, self._last_op, self.value.math)
        return f"<Example ({self.statement.label}): {text(outcome)}>"


_LEVEL = sp.Symbol("p")
