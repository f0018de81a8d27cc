"""The back end of plain floats, for screening points. It guarantees nothing."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence

import sympy as sp

from symbound.numeric.compiler import Operations, compile_expression
from symbound.numeric.floats import BY_MPMATH, PREC, Box, constant
from symbound.numeric.intervals import Context


def _middle(box: Box) -> float:
    return box[0] / 2 + box[1] / 2 if box[0] and box[1] else 0.0


def _plain(name: str, function: Callable[..., float] | None) -> Callable[..., float]:
    """The function where it works; the middle of an enclosure where there is none, or it overflows."""

    def apply(context: Context, *operands: float) -> float:
        try:
            if function:
                return function(*operands)
        except OverflowError:
            pass
        if not all(map(math.isfinite, operands)):
            return math.nan
        return _middle(BY_MPMATH[name](context, *(x if isinstance(x, int) else (x, x) for x in operands)))

    return apply


_PLAIN: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "expm1", "log1p", "sqrt", "erf", "gamma")},
    **{name: getattr(math, name) for name in ("sinh", "cosh", "tanh")},
    **{"div": operator.truediv, "pow": math.pow, "power": math.pow, "Abs": abs},
    "Min": lambda x, y: x if x < y or math.isnan(x) else y,
    "Max": lambda x, y: x if x > y or math.isnan(x) else y,
    "pow1p": lambda x, y: math.exp(y * math.log1p(x)) if x > -1 else math.pow(1 + x, y),
    "powm1": lambda x, y: math.expm1(y * math.log(x)) if x > 0 else math.pow(x, y) - 1,
    "floor": lambda x: float(math.floor(x)),
    "ceiling": lambda x: float(math.ceil(x)),
    "factorial": lambda x: math.gamma(x + 1),
}
_FLOATS: Operations = {
    **{name: _plain(name, _PLAIN.get(name)) for name in BY_MPMATH},
    "constant": lambda context, number: _middle(constant(context, number)),
    "neg": lambda _, x: -x,
    "add": lambda _, x, y: x + y,
    "mul": lambda _, x, y: x * y,
}


def float_function(expr: sp.Expr, symbols: Sequence[sp.Expr]) -> Callable[..., float]:
    """The expression as a function of floats, with no guarantee; nan where it is undefined."""
    program, context = compile_expression(expr, symbols, _FLOATS), Context(PREC)

    def estimate(*point: float) -> float:
        try:
            return program(context, [*map(float, point)])
        except (ArithmeticError, ValueError):
            return math.nan

    return estimate
