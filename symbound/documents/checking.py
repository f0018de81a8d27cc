"""Reading each link of a file's chains and handing it to the checker."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from symbound.documents.chains import Chain, find_chains
from symbound.documents.displays import MARKDOWN_SUFFIXES, Directive, Display, find_displays
from symbound.documents.report import Finding, Report
from symbound.documents.tex import joined
from symbound.errors import InputError, ParseError
from symbound.inequalities import check, satisfiable
from symbound.parsing import as_region
from symbound.parsing.displayed import numbers_in, read_condition, read_displayed
from symbound.parsing.names import names_class
from symbound.relations import Region, Relation

SUFFIXES = (".tex", ".ltx", *MARKDOWN_SUFFIXES)
_BAR_AND_CLASS = re.compile(
    r"(\||vert)[\s{]*(\\(mathcal|mathscr|cal)[\s{]*)?[Hℋ𝓗][\s}]*(_|\||\\\w*(vert|right|r\b))"
)


def check_file(path: str | os.PathLike[str], where: object = (), integers: object = ()) -> Report:
    """Checks every link of every displayed chain in a LaTeX or Markdown file.

    ``where`` and ``integers`` hold throughout; a ``% symbound: ...`` comment adds conditions to one display.
    """
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"expected the name of a .tex or .md file, but got {str(path)[-80:]!r}")
    given = where if isinstance(where, list | tuple) else [] if where is None else [where]
    region = as_region([read_condition(part) if isinstance(part, str) else part for part in given], integers)
    displays = find_displays(Path(path))
    regions = [_region_of(display, region) for display in displays]
    findings: list[Finding] = []
    for display, conditions in zip(displays, regions, strict=True):
        links = (link for chain in find_chains(display.tokens) for link in _check_chain(chain, conditions))
        findings += sorted(links, key=lambda link: link.line)
    return Report(str(path), tuple(findings))


def _region_of(display: Display, region: Region) -> Region | None:
    """None if the display is to be skipped."""
    for directive in display.directives:
        if re.match(r"(skip|ignore)\b", directive.text, re.IGNORECASE):
            return None
        region &= _conditions(directive)
    return region


def _conditions(directive: Directive) -> Region:
    text = re.sub(r"^(where|for(\s+all)?|assume|assuming)\b:?", "", directive.text).rstrip(". ")
    try:
        return read_condition(text)
    except InputError as error:
        raise type(error)(f"{directive.place}: in this comment, {error}") from None


def _check_chain(chain: Chain, region: Region | None) -> Iterator[Finding]:
    sides = [joined(side) for side in chain.sides]
    stated, unread = _stated_conditions(chain)
    known = region & stated if region else Region()
    numbers = numbers_in(sides, known)
    for at, sign in enumerate(chain.signs):
        source = f"{sides[at]} {sign.text} {sides[at + 1]}".strip()
        finding = Finding(*sign.place, source, "not checked")
        if region is None:
            yield replace(finding, status="skipped")
        elif doubt := chain.doubts.get(at) or chain.doubts.get(at + 1):
            yield replace(finding, reason=doubt)
        elif not sides[at]:
            yield replace(finding, reason="its left side is not in this display")
        else:
            try:
                claim = read_displayed(source, numbers)
            except ParseError as error:
                yield replace(finding, reason=str(error))
            else:
                read = replace(finding, claim=claim, stated_conditions=stated.conditions)
                yield _decided(read, claim, known, unread)


def _stated_conditions(chain: Chain) -> tuple[Region, str]:
    """The conditions printed in the display, or their text if unreadable: part of i = 1, ..., n is no use."""
    try:
        return as_region([read_condition(f"${condition}$") for condition in chain.conditions]), ""
    except InputError:
        return Region(), ", ".join(chain.conditions)


def _decided(finding: Finding, claim: Relation, region: Region, unread: str) -> Finding:
    if _BAR_AND_CLASS.search(finding.source):
        sizes = sorted((name for name in claim.free_symbols if names_class(name.name)), key=str)
        region = region.with_conditions(Relation(size, ">=", 1) for size in sizes)
    try:
        verdict = check(claim, where=_bearing_on(claim, region))
    except InputError as error:
        return replace(finding, reason=str(error))
    if unread and verdict.status != "proved":
        return replace(finding, reason=f"it depends on {unread}, which cannot be read")
    return replace(finding, status=verdict.status, reason=verdict.reason, verdict=verdict)


def _bearing_on(claim: Relation, region: Region) -> Region:
    """The conditions tied to the claim's names, so that a counterexample names no others."""
    if not satisfiable(region):
        return region
    names = claim.free_symbols.union(*(operation.free_symbols for operation in claim.partial))
    kept: list[Relation] = []
    while len(tied := [c for c in region.conditions if c.free_symbols & names]) > len(kept):
        kept = tied
        names = names.union(*(condition.free_symbols for condition in kept))
    return Region(tuple(kept), region.integers & names)
