"""Text to a syntax tree."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import TypeAlias

from lark import Lark, Tree, UnexpectedToken

from symbound.errors import ParseError
from symbound.parsing.brackets import pair_brackets
from symbound.parsing.decorations import join_decorations
from symbound.parsing.roles import assign_roles
from symbound.parsing.scanner import scan
from symbound.parsing.source import MAX_LENGTH, MAX_NESTING, Source, Token
from symbound.parsing.words import read_words

Node: TypeAlias = Tree[Token]

_LEVELS = ("group", "call", "opaque", "fraction", "radical", "bare_call", "root", "power", "signed")
_LEVELS += ("factorial", "percent", "superscript")


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic")


def tokenize(source: Source) -> list[Token]:
    if len(source.text) > MAX_LENGTH:
        raise ParseError(f"a formula may have {MAX_LENGTH:,} characters, and this has {len(source.text):,}")
    tokens = pair_brackets(source, read_words(source, scan(source)))
    return assign_roles(source, join_decorations(source, tokens))


def parse(source: Source) -> Node:
    tokens = tokenize(source)
    if not tokens:
        raise ParseError("the formula is empty")
    state = _parser().parse_interactive().parser_state
    end = Token("$END", "", len(source.text.rstrip()), len(source.text))
    for before, token in zip([None, *tokens], [*tokens, end], strict=True):
        try:
            tree = state.feed_token(token, token is end)  # type: ignore[arg-type]
        except UnexpectedToken:
            raise source.error(_complaint(source, before, token), token.start) from None
    _refuse_deep_nesting(source, tree)
    return tree


def _complaint(source: Source, before: Token | None, token: Token) -> str:
    previous, typed = (source.text[part.start : part.end][:30] if part else "" for part in (before, token))
    if before and before.type == "FUNCTION":
        return f"{previous} is a function and needs an argument, as in {previous}(x)"
    if token.type == "$END":
        return f"something is missing after {previous}"
    return f"did not expect {typed or 'this'} " + (f"after {previous}" if previous else "here")


def _refuse_deep_nesting(source: Source, tree: Node) -> None:
    """Towers of powers and runs of signs nest without brackets."""
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_NESTING:
            raise source.error(f"operations may be nested {MAX_NESTING} deep", span(node)[0])
        pending += [
            (child, depth + (child.data in _LEVELS)) for child in node.children if isinstance(child, Tree)
        ]


def span(node: Node | Token) -> tuple[int, int]:
    """Where the node starts and ends in the text."""
    first = last = node
    while isinstance(first, Tree):
        first = first.children[0]
    while isinstance(last, Tree):
        last = next(child for child in reversed(last.children) if child is not None)
    return first.start, last.end
