"""The class that text such as "dnf(n=5, k=2)" names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from inspect import signature

from symbound.classes import boolean, geometric
from symbound.classes.family import NamedClass
from symbound.errors import InputError, ParseError, unknown_name

_CONSTRUCTORS: tuple[Callable[..., NamedClass], ...] = (
    boolean.conjunctions,
    boolean.attribute_conjunctions,
    boolean.enjoysport,
    boolean.depth_two_trees,
    boolean.boolean_functions,
    boolean.decision_lists,
    boolean.dnf,
    boolean.naive_bayes,
    geometric.thresholds,
    geometric.rays,
    geometric.intervals,
    geometric.intervals_or_complements,
    geometric.halfspaces,
    geometric.logistic_regression,
    geometric.boxes,
    geometric.nearest_neighbour,
)
_WORDS = {
    "enjoysport": "EnjoySport concepts",
    "depth_two_trees": "depth-2 trees",
    "boolean_functions": "Boolean functions",
    "dnf": "DNF formulas",
    "naive_bayes": "naive Bayes classifiers",
    "halfspaces": "half-spaces",
    "logistic_regression": "logistic regression models",
    "nearest_neighbour": "nearest-neighbour rules",
}
_LONGEST_TEXT = 10_000


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower()).replace("neighbor", "neighbour")


_BY_KEY = {_key(constructor.__name__): constructor for constructor in _CONSTRUCTORS}


def catalogue() -> tuple[str, ...]:
    """The names of the classes."""
    return tuple(constructor.__name__ for constructor in _CONSTRUCTORS)


def named(text: str) -> NamedClass | None:
    """The class that the text names, or None if it is an ordinary formula. Nothing is executed."""
    if not isinstance(text, str):
        raise InputError(f"the name of a class is text, not {type(text).__name__}")
    match = re.fullmatch(r"([A-Za-z][\w\s-]*+)(\(.*)?", text.strip(), re.DOTALL)
    if not match or len(text) > _LONGEST_TEXT:
        return None
    name, brackets = match[1].strip(), match[2]
    constructor = _BY_KEY.get(_key(name))
    if constructor is None:
        if _is_misspelt(name, called=brackets is not None):
            raise unknown_name("hypothesis class", name, catalogue())
        return None
    if brackets and not brackets.endswith(")"):
        raise ParseError(f"a class must stand alone, with its brackets closed, as in {_usage(constructor)}")
    return _call(constructor, brackets[1:-1] if brackets else "")


def in_words(name: str) -> str:
    """A class's name for a sentence: "decision lists (k = 2)" for "decision_lists(n, 2)"."""
    function, _, arguments = name.removesuffix(")").partition("(")
    if function not in catalogue():
        return name
    pairs = zip(signature(_BY_KEY[_key(function)]).parameters, _arguments(arguments), strict=False)
    given = [value if "=" in value else f"{key}={value}" for key, value in pairs if value != key]
    words = _WORDS.get(function, function.replace("_", " "))
    return f"{words} ({', '.join(given).replace('=', ' = ').replace('_', ' ')})" if given else words


def _is_misspelt(name: str, called: bool) -> bool:
    """A bare word may well be a symbol, so it has to come closer to a class than a word with brackets."""
    key = _key(name)
    if len(key) < 3 or (len(key) < 5 and not called):
        return False
    return bool(get_close_matches(key[:100], _BY_KEY, n=1, cutoff=0.75 if called else 0.8))


def _usage(constructor: Callable[..., NamedClass]) -> str:
    return f"{constructor.__name__}({', '.join(signature(constructor).parameters)})"


def _call(constructor: Callable[..., NamedClass], text: str) -> NamedClass:
    parameters = signature(constructor).parameters
    positional: list[object] = []
    keywords: dict[str, object] = {}
    for argument in _arguments(text):
        keyword, equals, value = (part.strip() for part in argument.rpartition("="))
        if not equals and not keywords:
            positional.append(_value(value))
        elif not equals or keyword in keywords:
            raise ParseError(f"give each argument of {_usage(constructor)} once, the named ones last")
        elif keyword not in parameters:
            raise unknown_name(f"parameter of {constructor.__name__}", keyword, parameters)
        else:
            keywords[keyword] = _value(value)
    if "values" in parameters and positional and not isinstance(positional[0], list):
        positional = [positional]
    try:
        signature(constructor).bind(*positional, **keywords)
    except TypeError as error:
        raise InputError(f"{error}; write {_usage(constructor)}") from None
    return constructor(*positional, **keywords)


def _arguments(text: str) -> Iterator[str]:
    """The parts between the commas that lie outside all brackets."""
    depth = start = 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            raise ParseError("a class must stand alone; it cannot be part of a formula")
        if character == "," and not depth:
            yield text[start:index].strip()
            start = index + 1
    if text[start:].strip():
        yield text[start:].strip()


def _value(text: str) -> object:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text[:1] + text[-1:] == "[]" or (text[:1] + text[-1:] == "()" and "," in text):
        return list(_arguments(text[1:-1]))
    return text.strip("'\"")
