"""Finding a file's displays, and the ``% symbound:`` comments that go with each."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from symbound.documents.layout import DISPLAYS
from symbound.documents.macros import Macros
from symbound.documents.markdown import as_latex
from symbound.documents.tex import PARAGRAPH, Place, Stream, Tex, joined, read_text, tokenize
from symbound.errors import InputError

MARKDOWN_SUFFIXES = (".md", ".markdown")
_DIRECTIVE = re.compile(r"%+\s*symbound\s*:(.*)", re.IGNORECASE)


class Directive(NamedTuple):
    text: str
    place: Place


@dataclass
class Display:
    """``tokens`` start with the opening delimiter, and have the user's macros expanded."""

    tokens: list[Tex]
    directives: list[Directive] = field(default_factory=list)


def find_displays(path: Path) -> list[Display]:
    return _Reader(path).displays()


class _Reader:
    """A comment goes with the display that it is in, just above or just below; else with the next one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.opened = {path.resolve()}
        text = read_text(path)
        text = as_latex(text) if path.suffix.lower() in MARKDOWN_SUFFIXES else text
        self.stream = Stream(tokenize(text, Place(str(path), 1)))
        self.macros = Macros()
        self.found: list[Display] = []
        self.everywhere: list[Directive] = []
        self.waiting: list[Directive] = []
        self.just_ended: Place | None = None  # set while only comments have followed a display

    def displays(self) -> list[Display]:
        inline = False
        for token in self.stream:
            if token.text.startswith("%"):
                self._comment(token)
            elif token.text in DISPLAYS and not (inline and token.text == "$$"):
                self._display(token)
            elif token.text == r"\end{document}":
                break
            elif not self._opens_display(token):
                self._leave_display()
                inline = token.text != PARAGRAPH and inline != (token.text == "$")
                if token.text.startswith("\\"):
                    self._command(token)
        self._leave_display()
        return self.found

    def _opens_display(self, token: Tex) -> bool:
        """Outside displays, only macros such as \\beq are expanded."""
        return any(part.text in DISPLAYS for part in self.macros.body(token)) and self.macros.expand(
            token, self.stream
        )

    def _leave_display(self) -> None:
        if self.just_ended:
            self.found[-1].directives += self.waiting
            self.waiting, self.just_ended = [], None

    def _command(self, token: Tex) -> None:
        if token.text == r"\begin{document}":
            self.everywhere, self.waiting = self.waiting, []
        elif token.text in (r"\input", r"\include", r"\usepackage", r"\subfile"):
            self.stream.optional()
            self._include(joined(self.stream.argument()), ".sty" if token.text == r"\usepackage" else ".tex")
        elif token.text == r"\iffalse":
            self._skip_branch()
        else:
            self.macros.define(token, self.stream)

    def _include(self, name: str, suffix: str) -> None:
        """Follows the user's own files; those of the TeX installation are not beside the document."""
        path = self.path.parent / (name if name.endswith(suffix) else name + suffix)
        if len(name) < 200 and path.is_file() and path.resolve() not in self.opened:
            self.opened.add(path.resolve())
            self.stream.push(list(tokenize(read_text(path), Place(str(path), 1))))

    def _skip_branch(self) -> None:
        depth = 1
        for token in self.stream:
            opens = token.text.startswith(r"\if") and token.text not in (r"\iff", r"\ifthenelse")
            depth += opens - (token.text == r"\fi")
            if not depth or (depth == 1 and token.text == r"\else"):
                return

    def _directives(self, comment: Tex) -> list[Directive]:
        match = _DIRECTIVE.match(comment.text)
        return [Directive(self.macros.expanded(match[1].strip(), comment), comment.place)] if match else []

    def _comment(self, comment: Tex) -> None:
        directives = self.found[-1].directives if comment.place == self.just_ended else self.waiting
        directives += self._directives(comment)

    def _display(self, opener: Tex) -> None:
        display = Display([opener], self.everywhere + self.waiting)
        for token in self.stream:
            if token.text == DISPLAYS[opener.text]:
                self.found.append(display)
                self.waiting, self.just_ended, self.macros.spent = [], token.place, 0
                return
            if token.text.startswith("%"):
                display.directives += self._directives(token)
            elif token.text != PARAGRAPH and not (
                self.macros.define(token, self.stream) or self.macros.expand(token, self.stream)
            ):
                display.tokens.append(token)
        raise InputError(f"{opener.place}: this {opener.text} is never closed")
