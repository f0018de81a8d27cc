"""Options and output that the subcommands share."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import click

from symbound.errors import InputError, unknown_name

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
digits_option = click.option("--digits", default=15, show_default=True, help="Significant digits.")
where_option = click.option("--where", multiple=True, metavar="CONDITION", help="A condition; repeatable.")
output_option = click.option("-o", "--output", metavar="FILE", help="Write a .pdf, .tex, .md or .txt file.")
notation_option = click.option("--notation", metavar="PRESET", help="Write in a textbook's notation.")
values_argument = click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")


def rejoined(words: Iterable[str]) -> list[str]:
    """The shell splits "H = 729, eps = 0.1" into six words, which are two assignments."""
    joined = "\0".join(word.rstrip(",;") for word in words).replace("\0=\0", "=")
    return [word for word in joined.split("\0") if word]


def read_values(assignments: Iterable[str], options: Collection[str] = ("digits",)) -> dict[str, Any]:
    """NAME=VALUE words by canonical name. Values stay text, which every call takes."""
    from symbound.parsing import as_symbol

    values = {}
    for assignment in rejoined(assignments):
        typed_name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (typed_name and equals and value):
            raise InputError(f"expected NAME=VALUE, such as eps=0.1, but got {assignment!r}")
        name = as_symbol(re.sub(r"(?<=\w\w)-(?=\w)", "_", typed_name)).name
        if name in options:
            raise InputError(f"{name} is an option; write --{name} {value}")
        if name in values:
            raise InputError(f"{name} is given twice; keep one value")
        values[name] = value
    return values


def require_arguments(function: Callable[..., object], values: Mapping[str, object], example: str) -> None:
    """Refuses values that are not the function's arguments, where Python would raise a TypeError."""
    parameters = inspect.signature(function).parameters
    for name in sorted(values.keys() - parameters.keys()):
        raise unknown_name("name", name, (known for known in parameters if known not in ("method", "digits")))
    needed = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]
    if missing := [name for name in needed if name not in values]:
        raise InputError(f"no value for {', '.join(missing)}; write, for example, {example}")


def echo_json(content: Mapping[str, object]) -> None:
    click.echo(json.dumps(content, indent=2))
