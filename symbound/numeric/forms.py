"""Exact values, which settle the ties that intervals cannot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp

from symbound.exact import as_fraction, substitute
from symbound.numeric import intervals as iv
from symbound.numeric.enclosures import Number
from symbound.numeric.intervals import Ends


@dataclass(frozen=True)
class Form:
    value: Fraction

    def equals(self, number: Number) -> bool:
        return self.value == as_fraction(sp.S(number))

    def enclose(self, prec: int) -> Ends:
        return iv.ratio(*self.value.as_integer_ratio(), prec)


def exact_form(expr: sp.Expr, symbols: Sequence[sp.Expr], numbers: Sequence[Number]) -> Form | None:
    value = as_fraction(substitute(expr, dict(zip(symbols, numbers, strict=True))))
    return None if value is None else Form(value)
