"""Typesetting, beside SymPy's printer."""

import sympy as sp

from symbound.render import Notes, latex
from symbound.statements.prose import Display, Row, prose
from symbound.symbols import H, d, delta, eps, m
from tests.benchmarks.harness import best_time, faster, within

FORMULAS = [
    2 * H * sp.exp(-2 * m * eps**2),
    sp.sqrt(sp.log(2 * H / delta) / (2 * m)),
    4 * (2 * sp.E * m / d) ** d * sp.exp(-m * eps**2 / 8),
    (sp.log(H) + sp.log(1 / delta)) / eps,
]


def chain(length):
    rows = (Row(None if k > 1 else m, "<=", k * FORMULAS[0], prose("larger")) for k in range(1, length + 1))
    return Notes("A chain", Display(tuple(rows)))


def results():
    ours, theirs = (best_time(lambda f=f: list(map(f, FORMULAS)), number=20) for f in (latex, sp.latex))
    yield faster("four bounds as LaTeX", "sympy.latex", ours, theirs, 2)
    long, short = (best_time(chain(length).latex) for length in (200, 20))
    yield within("a 200-step chain as LaTeX", "a 20-step chain", long, short, 12)
