"""``symbound plot``: bounds against one parameter, or the SRM trade-off."""

from __future__ import annotations

import re
from typing import Any

import click

from symbound.cli.common import echo_json, json_option, read_values, rejoined, require_arguments
from symbound.errors import InputError
from symbound.planning.drawing import plot
from symbound.planning.selection import srm

_ASSIGNMENT = re.compile(r"[^<>=≤≥\\]+=[^<>=]*")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")
_SRM_LISTS = {"classes", "errors", "H", "d", "weights"}


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="NAME-OR-INEQUALITY... [NAME=VALUE]...")
@click.option("--for", "unknown", metavar="UNKNOWN", help="The vertical axis; by default, what has no value.")
@click.option("--against", metavar="NAME", help="The horizontal axis; by default, what has a range.")
@click.option("--exact", is_flag=True, help="Add the true probability of each bound's event.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The picture: .png, .svg or .pdf.")
@json_option
def command(
    words: tuple[str, ...], unknown: str | None, against: str | None, exact: bool, output: str, as_json: bool
) -> None:
    """Plot theorems or inequalities against one parameter.

    Give that parameter a range, LOW..HIGH. A list [A,B] for another gives a curve for each item. The name srm
    draws the trade-off of structural risk minimisation.

    \b
    symbound plot haussler erm eps=0.01..0.5 H=729 delta=0.05 -o sizes.png
    symbound plot hoeffding m=10..1000 eps=0.1 --exact -o tail.svg
    symbound plot srm m=1000 delta=0.05 d=1,3,10,30 errors=300,120,50,40 -o srm.pdf
    """
    given = rejoined(words)
    sources = [word for word in given if not _ASSIGNMENT.fullmatch(word)]
    values = read_values(filter(_ASSIGNMENT.fullmatch, given), options=())
    for name in values.keys() & {"unknown", "against", "exact", "ax", "output", "digits"}:
        raise InputError(f"{name} is no parameter; see --help for the options")
    options: dict[str, Any] = {"unknown": unknown, "against": against, "exact": exact, "output": output}
    if sources == ["srm"]:
        require_arguments(srm, values, "m=1000 delta=0.05 d=1,3,10 errors=300,120,50")
        plot(srm(**values | {name: _items(values[name]) for name in values.keys() & _SRM_LISTS}), **options)
    else:
        plot(*sources, **options, **{name: _range_or_list(value) for name, value in values.items()})
    if as_json:
        echo_json({"file": output})
    else:
        click.echo(f"Wrote {output}")


def _items(value: str) -> Any:
    return [item.strip() for item in _COMMA_OUTSIDE_BRACKETS.split(value.strip("[]"))]


def _range_or_list(value: str) -> Any:
    """LOW..HIGH becomes a tuple, [A,B] a list, and any other value stays text."""
    if value.startswith("[") and value.endswith("]"):
        return _items(value)
    return tuple(re.split(r"\.{2,}", value, maxsplit=1)) if ".." in value else value
