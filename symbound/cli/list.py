from __future__ import annotations

import click

from symbound.cli.common import echo_json, json_option
from symbound.theorems import catalogue, description


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the theorems that derive and solve take."""
    if as_json:
        echo_json({"theorems": [{"name": name, "description": description(name)} for name in catalogue()]})
        return
    formatter = click.HelpFormatter(max_width=120)
    formatter.write_dl([(name, description(name)) for name in catalogue()])
    click.echo(formatter.getvalue(), nl=False)
