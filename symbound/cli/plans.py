"""What ``certify`` and ``sample-size`` share on the command line."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from symbound.cli.common import echo_json, read_values
from symbound.errors import InputError, unknown_name
from symbound.planning.methods import METHODS
from symbound.planning.results import Plan
from symbound.render import plain, text

method_option = click.option(
    "--method", metavar="NAME", help=f"One of {', '.join(METHODS)}; the default is the tightest."
)
output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write the derivation: .pdf, .tex, .md or .txt."
)

_OPTIONS = ("method", "digits")


def arguments_for(function: Callable[..., Plan], assignments: Iterable[str], example: str) -> dict[str, Any]:
    """The NAME=VALUE words, once they are known to be the function's arguments."""
    parameters = inspect.signature(function).parameters
    values = read_values(
        re.sub(r"^\w+-\w+(?==)", lambda name: name[0].replace("-", "_"), word) for word in assignments
    )
    for name in values:
        if name in _OPTIONS and name in parameters:
            raise InputError(f"{name} is an option; write --{name} {values[name]}")
        if name not in parameters:
            raise unknown_name("name", name, (known for known in parameters if known not in _OPTIONS))
    needed = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]
    if missing := [name for name in needed if name not in values]:
        raise InputError(f"no value for {', '.join(missing)}; write, for example, {example}")
    return values


def report(plan: Plan, answer: Mapping[str, object], output: str | None, as_json: bool) -> None:
    if output is not None:
        plan.save(output)
    presumes = [text(presumption) for presumption in plan.presumes]
    if as_json:
        given = {symbol.name: plain(value) for symbol, value in plan.values}
        echo_json(
            {
                **answer,
                "method": plan.method,
                "given": given,
                "statement": text(plan.statement),
                "presumes": presumes,
            }
        )
        return
    method = f"Method: {plan.method} ({METHODS[plan.method].description})."
    click.echo(
        "\n".join([text(plan.statement), method, "This presumes:", *(f"  - {line}" for line in presumes)])
    )
