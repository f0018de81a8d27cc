"""``symbound check FILE``."""

from __future__ import annotations

from collections.abc import Sequence

import click

from symbound.cli.common import echo_json
from symbound.documents import check_file


def run(path: str, where: Sequence[str], integers: Sequence[str], as_json: bool) -> int:
    report = check_file(path, where, integers)
    if as_json:
        echo_json(report.to_json())
    else:
        click.echo(repr(report))
    return report.exit_status
