"""Formulas, displays and tables in LaTeX, arranged so that none runs into the margin."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbound.render.dialects import LATEX, LINEAR_LATEX
from symbound.render.escaping import escape_latex
from symbound.render.formulas import Layout
from symbound.render.notation import Naming
from symbound.render.widths import break_lines, math_width, segments, widest_segment, words_width
from symbound.statements.prose import Display, Math, Prose, Row, Table

# All lengths are in em.
_GAP = 1.5
_QUAD = 1.0
_NARROWEST_REASON = 12.0
_CELL_PADDING = 1.25
_LINES_IN_A_TABLE = 30
_LONG_WORD = re.compile(r"(\S{24,})")


@dataclass(frozen=True)
class _Line:
    """A line of an ``align*``: what stands left and right of the alignment point, and the reason."""

    left: str
    right: str
    reason: str = ""


@dataclass(frozen=True)
class Fitter:
    """Sets material in a column that is ``room`` wide."""

    naming: Naming
    room: float

    def _formula(self, math: Math, room: float, display: bool = True) -> str:
        """The usual form if its unbreakable stretches fit, else a form on one line, else that made smaller."""
        usual = Layout(LATEX, self.naming).write(math, flat=not display)
        if math_width(usual, display) <= room or widest_segment(usual, display) <= room:
            return usual
        linear = Layout(LINEAR_LATEX, self.naming).write(math)
        return "".join(
            part
            if math_width(part, display) <= room
            else rf"\resizebox{{{room - 1:.1f}em}}{{!}}{{\({part}\)}}"
            for part, _ in segments(linear)
        )

    def prose(self, prose: Prose) -> str:
        return "".join(_words(part) if isinstance(part, str) else self._inline(part) for part in prose.parts)

    def is_short(self, latex: str) -> bool:
        return words_width(latex) <= self.room - 10

    def _inline(self, math: Math) -> str:
        formula = self._formula(math, self.room - 2, display=False)
        if math_width(formula, display=False) > self.room / 2:
            # TeX itself breaks only after a sign.
            formula = "".join(r"\allowbreak " * (cost > 1) + part for part, cost in segments(formula))
        return f"${formula}$" if formula else ""

    def display(self, display: Display, ends_proof: bool) -> str:
        room = self.room - 2 * ends_proof
        qed = r" \qedhere" * ends_proof
        punctuation = escape_latex(display.punctuation)
        if isinstance(display.rows, tuple):
            lines = replace(self, room=room)._rows(display.rows, punctuation)
        else:
            first, *rest = break_lines(self._formula(display.rows, room - 3) + punctuation, room - 2 * _QUAD)
            if not rest:
                return f"\\[\n  {first}{qed}\n\\]"
            lines = [_Line("", first), *(_Line("", _continued(line)) for line in rest)]
        written = [f"  {line.left} &{line.right}{' && ' * bool(line.reason)}{line.reason}" for line in lines]
        return "\\begin{align*}\n" + " \\\\\n".join(written).replace("   &", "  &") + qed + "\n\\end{align*}"

    def _rows(self, rows: Sequence[Row], punctuation: str) -> list[_Line]:
        """The first arrangement that has room: at the signs or flush left, with reasons beside or below."""
        room = self.room - 3 * _QUAD - (4 if any(row.link for row in rows) else 0)
        lefts = ["" if row.lhs is None else self._formula(row.lhs, room - 1) for row in rows]
        rights = [f"{LATEX.sign(row.op)} {self._formula(row.rhs, room - 2)}" for row in rows]
        rights[-1] += punctuation
        links = [LATEX.sign(row.link) if row.link else "" for row in rows]
        arrangements = [_at_signs(links, lefts, rights), _flush_left(links, lefts, rights, room)]
        spare = [self.room - _GAP - _total_width(groups) for groups in arrangements]
        widest = max(words_width(f"({self.prose(row.reason)})") if row.reason else -_GAP for row in rows)
        for needed in (widest, max(_NARROWEST_REASON, widest / 3)):
            for groups, column in zip(arrangements, spare, strict=True):
                if needed <= column:
                    return self._reasons_beside(groups, rows, column)
        roomy = spare[0] >= -_GAP and _left_width(arrangements[0]) < self.room / 2
        return self._reasons_below(arrangements[0 if roomy else 1], rows)

    def _reason(self, reason: Prose | None, room: float) -> str:
        if not reason:
            return ""
        words = f"({self.prose(reason)})"
        if words_width(words) <= room:
            return rf"\text{{{words}}}"
        words = replace(self, room=room).prose(reason)
        return rf"\parbox[t]{{{room:.1f}em}}{{\normalfont\raggedright({words})\strut}}"

    def _reasons_beside(self, groups: list[list[_Line]], rows: Sequence[Row], room: float) -> list[_Line]:
        return [
            line
            for group, row in zip(groups, rows, strict=True)
            for line in (*group[:-1], replace(group[-1], reason=self._reason(row.reason, room)))
        ]

    def _reasons_below(self, groups: list[list[_Line]], rows: Sequence[Row]) -> list[_Line]:
        room = self.room - _left_width(groups) - 3 * _QUAD
        lines = []
        for group, row in zip(groups, rows, strict=True):
            lines += group
            if row.reason:
                lines.append(
                    _Line("&& " * ("&&" in group[0].left), rf"\qquad {self._reason(row.reason, room)}")
                )
        return lines

    def table(self, table: Table) -> str:
        """A ``tabular``, or several with the same columns when one might not fit on a page."""
        rows = [row for row in (table.header, *table.rows) if row]
        natural = [
            max(words_width(self.prose(cell)) for cell in column) + 0.3 for column in zip(*rows, strict=True)
        ]
        widths = _column_widths(natural, table.align, self.room - _CELL_PADDING * len(natural))
        too_narrow = any(width < min(full, 4.5) for width, full in zip(widths, natural, strict=True))
        widths = [max(width, min(full, 4.5)) for width, full in zip(widths, natural, strict=True)]
        wraps = [width < full for width, full in zip(widths, natural, strict=True)]
        columns = "".join(
            f"p{{{width:.1f}em}}" if wrap else kind.replace("p", "l")
            for width, wrap, kind in zip(widths, wraps, table.align, strict=True)
        )

        def line(row: Sequence[Prose]) -> tuple[str, int]:
            cells = [
                replace(self, room=w + 2 * (not wrap)).prose(c)
                for c, w, wrap in zip(row, widths, wraps, strict=True)
            ]
            height = max(
                int(1.3 * words_width(cell) / width + 0.5) for cell, width in zip(cells, widths, strict=True)
            )
            ragged = {"r": r"\raggedleft\hspace{0pt}"}
            starts = [
                ragged.get(kind, r"\raggedright\hspace{0pt}") * wrap
                for kind, wrap in zip(table.align, wraps, strict=True)
            ]
            end = r" \tabularnewline" if wraps[-1] else r" \\"
            return "  " + " & ".join(map(str.__add__, starts, cells)) + end, max(1, height)

        head = [line(table.header)[0], r"  \hline"] if table.header else []
        parts: list[list[str]] = [[]]
        used = 0
        for text, height in map(line, table.rows):
            if used and used + height > _LINES_IN_A_TABLE:
                parts.append([])
                used = 0
            parts[-1].append(text)
            used += height
        return "\n".join(_tabular(columns, head + part, too_narrow) for part in parts)


def _tabular(columns: str, lines: list[str], shrink: bool) -> str:
    body = "\n".join([rf"\begin{{tabular}}{{{columns}}}", r"  \hline", *lines, r"  \hline", r"\end{tabular}"])
    body = rf"\resizebox{{\linewidth}}{{!}}{{{body}}}" if shrink else body
    return "\n".join([r"\begin{center}", r"\renewcommand{\arraystretch}{1.25}", body, r"\end{center}"])


def _column_widths(natural: list[float], align: str, room: float) -> list[float]:
    """Caps the columns of words if that is enough, and otherwise the widest of all."""
    fixed = sum(width for width, kind in zip(natural, align, strict=True) if kind != "p")
    words_only = fixed + 9 * align.count("p") <= room
    flexible = [kind == "p" or not words_only for kind in align]
    left, capped, cap = (
        room - fixed * words_only,
        sorted(w for w, f in zip(natural, flexible, strict=True) if f),
        room,
    )
    for index, width in enumerate(capped):
        cap = left / (len(capped) - index)
        if width > cap:
            break
        left -= width
    return [min(width, cap) if free else width for width, free in zip(natural, flexible, strict=True)]


def _words(words: str) -> str:
    """Escaped words; one too long for a narrow column, such as a web address, may break."""
    parts = _LONG_WORD.split(words)
    return "".join(
        r"\allowbreak{}".join(map(escape_latex, re.findall(r"(?:.[\u0300-\u036f]*){1,6}", part)))
        if index % 2
        else escape_latex(part)
        for index, part in enumerate(parts)
    )


def _continued(line: str) -> str:
    return rf"\qquad {'{}' * line.startswith(('+', '-'))}{line}"


def _at_signs(links: list[str], lefts: list[str], rights: list[str]) -> list[list[_Line]]:
    linked = any(links)
    return [
        [_Line(f"{link} && {left}".strip() if linked else left, right)]
        for link, left, right in zip(links, lefts, rights, strict=True)
    ]


def _flush_left(links: list[str], lefts: list[str], rights: list[str], room: float) -> list[list[_Line]]:
    """Each relation starts at the margin; the start of a chain has a line to itself."""
    groups = []
    for index, (link, left, right) in enumerate(zip(links, lefts, rights, strict=True)):
        chain = not left or (index + 1 < len(lefts) and not lefts[index + 1])
        stretches = [left, rf"\quad {right}"] if chain else [f"{left} {right}"]
        lines = [
            _continued(line) if number else line
            for stretch in filter(None, stretches)
            for number, line in enumerate(break_lines(stretch, room))
        ]
        groups.append(
            [_Line(f"{link}{{}}" if link and not number else "", line) for number, line in enumerate(lines)]
        )
    return groups


def _left_width(groups: list[list[_Line]]) -> float:
    lefts = [line.left.rpartition("&&") for group in groups for line in group]
    link_column = max(math_width(link) + _GAP * bool(separator) for link, separator, _ in lefts)
    return link_column + max(math_width(left) for *_, left in lefts)


def _total_width(groups: list[list[_Line]]) -> float:
    return _left_width(groups) + max(math_width(line.right) for group in groups for line in group)
