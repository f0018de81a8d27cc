"""``symbound plot``: bounds against one parameter, or the SRM trade-off."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import click

from symbound.cli.common import read_values
from symbound.errors import InputError, unknown_name
from symbound.planning.drawing import plot
from symbound.planning.selection import srm

_ASSIGNMENT = re.compile(r"[^<>=≤≥\\]+=[^<>=]*")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")
_SRM_LISTS = ("errors", "H", "d", "weights")


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="NAME-OR-INEQUALITY... [NAME=VALUE]...")
@click.option("--for", "unknown", metavar="UNKNOWN", help="The vertical axis; by default, what has no value.")
@click.option("--against", metavar="NAME", help="The horizontal axis; by default, what has a range.")
@click.option("--exact", is_flag=True, help="Add the true probability of each bound's event.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The picture: .png, .svg or .pdf.")
def command(
    words: tuple[str, ...], unknown: str | None, against: str | None, exact: bool, output: str
) -> None:
    """Plot theorems or inequalities against one parameter.

    Give that parameter a range, LOW..HIGH. A list [A,B] for another gives a curve for each item. The name srm
    draws the trade-off of structural risk minimisation.

    \b
    symbound plot haussler erm eps=0.01..0.5 H=729 delta=0.05 -o sizes.png
    symbound plot hoeffding m=10..1000 eps=0.1 --exact -o tail.svg
    symbound plot srm m=1000 delta=0.05 d=1,3,10,30 errors=300,120,50,40 -o srm.pdf
    """
    assignments = [word for word in words if _ASSIGNMENT.fullmatch(word)]
    sources: list[object] = [word for word in words if word not in assignments]
    values = _read(assignments, _SRM_LISTS if sources == ["srm"] else ())
    if sources == ["srm"]:
        sources, values = [srm(**_for_srm(values))], {}
    for name in values.keys() & {"unknown", "against", "exact", "ax", "output"}:
        raise InputError(f"{name} is no parameter; see --help for the options")
    plot(*sources, unknown=unknown, against=against, exact=exact, output=output, **values)
    click.echo(f"Wrote {output}")


def _read(assignments: Iterable[str], lists: tuple[str, ...]) -> dict[str, Any]:
    """A range becomes a tuple and [A,B] a list; the names in ``lists`` need no brackets."""
    pairs = [[part.strip() for part in assignment.split("=")] for assignment in assignments]
    names = read_values(f"{name}={value and 1}" for name, value in pairs)
    values: dict[str, Any] = {}
    for name, (_, value) in zip(names, pairs, strict=True):
        if name in lists or value[0] + value[-1] == "[]":
            values[name] = [_one(name, item) for item in _COMMA_OUTSIDE_BRACKETS.split(value.strip("[]"))]
        elif ".." in value:
            values[name] = tuple(_one(name, end) for end in re.split(r"\.{2,}", value, maxsplit=1))
        else:
            values[name] = _one(name, value)
    return values


def _one(name: str, value: str) -> object:
    return read_values([f"{name}={value}"])[name]


def _for_srm(values: dict[str, Any]) -> dict[str, Any]:
    known = ("m", "delta", "method", *_SRM_LISTS)
    for name in values.keys() - set(known):
        raise unknown_name("name", name, known)
    if missing := [name for name in ("m", "delta", "errors") if name not in values]:
        raise InputError(f"no value for {', '.join(missing)}; see --help for an example")
    return values
