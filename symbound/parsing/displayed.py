"""Formulas from a document, which was written for people: whatever might not be arithmetic is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from sympy.core.function import AppliedUndef

from symbound.errors import ParseError
from symbound.parsing.brackets import OPERAND_STARTS
from symbound.parsing.clauses import read_statement
from symbound.parsing.names import SPELLINGS
from symbound.parsing.roles import bare_names
from symbound.parsing.source import Source
from symbound.parsing.syntax import tokenize
from symbound.relations import Region, Relation

_D = r"(?:d|\\(?:mathrm|text|operatorname)\s*\{?d\}?)"
_LOOKALIKES = {
    "a derivative": rf"\\[dt]?frac\s*\{{\s*{_D}[^+\-]*?\}}\s*\{{\s*{_D}(?:\s|\\,)*[\\A-Za-z]|\bd\w\s*/\s*d\w",
    "an index or a derivative": r"\^\s*\{\s*\([^()]*\)\s*\}",
    "a transpose": r"(?<=[\w}])\^\s*(?:T|\{T\}|\{?\\math\w+\s*\{?T\}*)\s*(?=[A-Za-z(]|\\(?!le|ge|ne|cdot|right|[,;]))",
}
_OPERATOR_LETTERS = ("E", "P", "Delta")


def numbers_in(formulas: Iterable[str], region: Region) -> frozenset[str]:
    """The names that the formulas or the conditions use as numbers, so that they multiply a bracket."""
    names = {symbol.name for symbol in region.integers}
    for condition in region.conditions:
        calls = condition.lhs.atoms(AppliedUndef) | condition.rhs.atoms(AppliedUndef)
        labels = {label for call in calls for label in call.free_symbols}
        names |= {symbol.name for symbol in condition.free_symbols - labels}
    for formula in formulas:
        with suppress(ParseError):
            source = Source(formula, latex=True)
            names |= bare_names(source, tokenize(source)) - set(_OPERATOR_LETTERS)
    return frozenset(names)


def read_displayed(link: str, numbers: frozenset[str]) -> Relation:
    source = Source(link, latex=True, numbers=numbers)
    tokens = tokenize(source)
    for kind, pattern in _LOOKALIKES.items():
        if match := re.search(pattern, link):
            raise source.error(f"this may be {kind}, which cannot be read", match.start())
    for name, after in pairwise(tokens):
        stem = name.value.partition("_")[0]
        is_word = len(stem) > 1 and stem not in SPELLINGS
        may_be_operator = (
            is_word or (stem in _OPERATOR_LETTERS[:2] or name.value == "Delta") and name.value not in numbers
        )
        if name.type == "NAME" and may_be_operator and after.type in (*OPERAND_STARTS, "OPAQUE"):
            raise source.error(
                f"{name.value} may be an operator; write \\cdot after it if it is a number", name.start
            )
    statement = read_statement(source)
    if len(statement.conditions) != 1 or statement.integers:
        raise source.error("expected one relation between two expressions", 0)
    return statement.conditions[0]
