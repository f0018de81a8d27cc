"""Reading formulas beside SymPy's parsers, and checking a file ten times as long."""

import tempfile
from itertools import count
from pathlib import Path

import sympy as sp
from sympy.core.cache import clear_cache
from sympy.parsing.latex import parse_latex

from symbound.documents import check_file
from symbound.parsing import as_relations
from symbound.parsing.clauses import read_statement
from tests.benchmarks.harness import best_time, faster, within
from tests.conftest import cases

PYTHON = "{}*(2*m/d)**d*exp(-m*eps**2/8) <= delta"
LATEX = r"\sqrt{{\frac{{\ln({} \cdot h/\delta)}}{{2m}}}} \le \epsilon"
DISPLAY = r"""% symbound: 0 < \epsilon < 1, m \ge 1
\begin{{align*}}
  {0}(1-\epsilon)^m &\le {0} e^{{-\epsilon m}} && \text{{(since $1 - x \le e^{{-x}}$)}} \\
    &\le {0}.
\end{{align*}}
"""

# A new constant for each formula keeps it out of the caches.
constants = count(2)


def _reading(read, pattern):
    return best_time(lambda: read(pattern.format(next(constants))), number=20)


def _reading_afresh(read, texts):
    def read_all():
        clear_cache()
        read_statement.cache_clear()
        for text in texts:
            read(text)

    return best_time(read_all) / len(texts)


def _checking(displays):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "notes.tex"
        path.write_text("\n".join(DISPLAY.format(next(constants)) for _ in range(displays)))
        return best_time(lambda: check_file(path), repeat=1)


def results():
    texts = {row["inequality"] for row in cases("solve") + cases("published")}
    texts |= {row["claim"] for row in cases("inequalities")}
    ours, theirs = _reading_afresh(as_relations, texts), _reading_afresh(sp.sympify, texts)
    yield faster("read a formula not seen before", "sympy.sympify", ours, theirs, 2)
    ours, theirs = _reading(as_relations, PYTHON), _reading(sp.sympify, PYTHON)
    yield faster("read a formula again, one constant changed", "sympy.sympify", ours, theirs, 2)
    ours, theirs = (
        _reading(as_relations, LATEX),
        _reading(lambda text: parse_latex(text, backend="lark"), LATEX),
    )
    yield faster("read LaTeX", "SymPy's parse_latex", ours, theirs, 2)
    _checking(1)
    yield within("check a file of 500 displays", "one of 50", _checking(500), _checking(50), 12)
