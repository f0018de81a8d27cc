"""Jets of whole expressions, with the two symbolic aids that they need: derivatives of sums whose terms
cancel, and smooth stand-ins by which a saw-tooth is bounded out to infinity."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

import sympy as sp

from symbound.exact import rebuild
from symbound.functions import Bin, BinInv, HypInv
from symbound.numeric.compiler import Program, compile_expression
from symbound.solving.slopes import OPERATIONS, Box, Jet, integrated
from symbound.solving.textbook import multiplied_out

_SMOOTH = (sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log)


def jet_of(expr: sp.Expr, variables: Mapping[sp.Expr, Jet], box: Box, differentiate: sp.Symbol | None) -> Jet:
    """The jet of ``expr``. SymPy's derivative of (1 + x) ln(1 + x) - x has lost the terms that cancel."""
    known = dict(variables)

    def run(part: sp.Expr) -> Jet:
        return _program(part, tuple(known))(box, list(known.values()))

    for part, slope in _slopes_of_sums(expr, differentiate) if differentiate else ():
        jet = run(part)
        jet_of_slope = run(slope)
        known[part] = integrated(box, jet, jet_of_slope) if box.smooth else jet
    return run(expr)


@lru_cache(maxsize=1024)
def _program(expr: sp.Expr, operands: tuple[sp.Expr, ...]) -> Program:
    return compile_expression(expr, operands, OPERATIONS)


@lru_cache(maxsize=256)
def _slopes_of_sums(expr: sp.Expr, x: sp.Symbol) -> tuple[tuple[sp.Expr, sp.Expr], ...]:
    """Each smooth sum with x in several terms, innermost first, and x times its derivative."""
    sums = (
        node for node in sp.postorder_traversal(expr) if node.is_Add and sum(t.has(x) for t in node.args) > 1
    )
    smooth = (
        s for s in sums if all(n.func in _SMOOTH for n in sp.preorder_traversal(s) if n.args and n.has(x))
    )
    return tuple((part, multiplied_out(x * part.diff(x))) for part in dict.fromkeys(smooth))


def _hoeffding_tail(k: sp.Expr, m: sp.Expr, p: sp.Expr) -> sp.Expr:
    return sp.exp(-2 * m * rebuild(sp.Max, [sp.S.Zero, p - multiplied_out(k / m)]) ** 2)


def _hoeffding_limit(k: sp.Expr, m: sp.Expr, risk: sp.Expr) -> sp.Expr:
    """Above this rate, with or without replacement, at most k marked draws have a chance below ``risk``."""
    return k / m + sp.sqrt(-sp.log(risk) / (2 * m))


_STAND_INS: dict[type, Callable[..., sp.Expr]] = {
    sp.floor: lambda share, x: x - share,
    sp.ceiling: lambda share, x: x + share,
    Bin: lambda share, k, m, p: share * _hoeffding_tail(k, m, p),
    BinInv: lambda share, k, m, risk: share * _hoeffding_limit(k, m, risk),
    HypInv: lambda share, k, m, risk, total: share * (total * _hoeffding_limit(k, m, risk) + 1),
}


@lru_cache(maxsize=256)
def envelope(expr: sp.Expr, unknown: sp.Symbol) -> tuple[sp.Expr, tuple[sp.Symbol, ...]]:
    """An expression with new symbols that, at each point, equals ``expr`` for some values of them in [0, 1]."""
    shares: dict[sp.Expr, sp.Symbol] = {}

    def visit(node: sp.Expr) -> sp.Expr:
        if not node.has(unknown) or not node.has(*_STAND_INS):
            return node
        args = [visit(arg) for arg in node.args]
        if node.func in _STAND_INS:
            return _STAND_INS[node.func](shares.setdefault(node, sp.Dummy()), *args)
        return multiplied_out(rebuild(node.func, args))

    return visit(expr), tuple(shares.values())
