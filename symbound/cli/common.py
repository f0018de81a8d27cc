"""Options and output that the subcommands share."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from importlib import import_module

import click

from symbound.errors import InputError

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
digits_option = click.option("--digits", default=15, show_default=True, help="Significant digits.")
where_option = click.option("--where", multiple=True, metavar="CONDITION", help="A condition; repeatable.")
values_argument = click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")


def read_values(assignments: Iterable[str]) -> dict[str, object]:
    """NAME=VALUE words by canonical name. A value stays text unless it names a hypothesis class."""
    from symbound.parsing import as_symbol

    values: dict[str, object] = {}
    for assignment in assignments:
        typed_name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (typed_name and equals and value):
            raise InputError(f"expected NAME=VALUE with no spaces, such as eps=0.1, but got {assignment!r}")
        name = as_symbol(typed_name).name
        if name == "digits":
            raise InputError("digits is an option; write --digits N")
        if name in values:
            raise InputError(f"{name} is given twice; keep one value")
        may_be_class = name in ("H", "d") and value[0].isalpha()
        hypothesis_class = import_module("symbound.classes").named(value) if may_be_class else None
        values[name] = value if hypothesis_class is None else hypothesis_class
    return values


def echo_json(content: Mapping[str, object]) -> None:
    click.echo(json.dumps(content, indent=2))
