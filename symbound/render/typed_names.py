"""Reads the names in a user's notation, so that nothing but known marks reaches the page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from symbound.errors import InputError
from symbound.render.escaping import GREEK
from symbound.render.names import ACCENTS, LETTERS, MARKS, Spelling, spell, spell_word

_FONTS = ("mathcal", "mathbb", "mathfrak", "mathbf", "mathsf", "mathit", "mathrm", "operatorname", "text")
_OVER = ACCENTS | {"widehat": "\u0302", "overline": "\u0304", "widetilde": "\u0303"}
_SIGNS = {"ell": "ℓ", "circ": "∘", "star": "*", "ast": "*", "prime": "′", "mid": "|", "|": "‖", ",": ""}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[A-Za-z]+|\S")
_LONGEST_NAME = 80


def read_spelling(typed: str, slots: Sequence[str] = ()) -> Spelling:
    """A user's name for something, rebuilt from known marks alone; ``slots`` become #1, #2, ..."""
    if not 0 < len(typed.strip()) <= _LONGEST_NAME:
        raise InputError(
            f"a name in a notation has 1 to {_LONGEST_NAME} characters, but {typed[:20]!r} does not"
        )
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", typed) and not slots:
        return Spelling(r"\epsilon", "ε") if typed == "epsilon" else spell(typed)
    reader = _NameReader(typed, slots)
    spelling = reader.sequence(closing=None)
    if not _is_one_name(spelling.latex):
        raise reader.refuse("it would not read as one quantity")
    return spelling


def _is_one_name(latex: str) -> bool:
    """A stem with scripts and arguments. Anything else, such as n + 1 or 2n, would need brackets."""
    outline = re.sub(r"\\math[a-z]+\{[A-Za-z]+\}", "{x}", latex)
    outline, count = re.sub(rf"\\({'|'.join([*_FONTS, *_OVER])})(?=\{{)", "", outline), 1
    while count:
        outline, count = re.subn(r"[_^]\{[^{}]*\}|(?<=.)(\([^()]*\)|\[[^][]*\])|['*]", "", outline)
        if not count:
            outline, count = re.subn(r"\{([^{}]*)\}", r"\1", outline, count=1)
    return bool(re.fullmatch(r"\\[A-Za-z]+|[A-Za-z]|\|[^|]+\|", outline.strip()))


class _NameReader:
    def __init__(self, typed: str, slots: Sequence[str]) -> None:
        self.typed, self.slots = typed, list(slots)
        self.tokens = _TOKEN.findall(unicodedata.normalize("NFD", typed))[::-1]

    def refuse(self, problem: str) -> InputError:
        return InputError(
            f"cannot use {self.typed!r} as a name: {problem}; use letters, Greek letters, accents, "
            "fonts, subscripts and brackets"
        )

    def sequence(self, closing: str | None) -> Spelling:
        parts: list[Spelling] = []
        scripts: list[str] = []
        while self.tokens and self.tokens[-1] != closing:
            token = self.tokens[-1]
            if token in "_^'′":
                script = "_" if token == "_" else "^"
                if not parts or script in scripts:
                    raise self.refuse(f"{token} is misplaced")
                scripts.append(script)
            else:
                scripts.clear()
            accent = next((name for name, mark in ACCENTS.items() if mark == token), None)
            if accent and parts:
                latex, text = parts.pop()
                parts.append(Spelling(rf"\{accent}{{{latex}}}", text + self.tokens.pop()))
            else:
                parts.append(self.item())
        latex = "".join(part.latex + " " * bool(re.search(r"\\[A-Za-z]+$", part.latex)) for part in parts)
        text = "".join(part.text for part in parts)
        return Spelling(re.sub(r" (?![A-Za-z#])", "", latex), unicodedata.normalize("NFC", text))

    def argument(self, literal: bool = False) -> Spelling:
        if not self.tokens or self.tokens[-1] in "_^":
            raise self.refuse("it ends too early")
        slots, self.slots = self.slots, [] if literal else self.slots
        latex, text = self.item()
        self.slots = slots
        return Spelling(latex[1:-1] if latex.startswith("{") else latex, text)

    def item(self) -> Spelling:
        token = self.tokens.pop()
        command = token[1:] if token.startswith("\\") else ""
        if token == "{":
            latex, text = self.sequence(closing="}")
            if not self.tokens:
                raise self.refuse("a { is not closed")
            self.tokens.pop()
            return Spelling(f"{{{latex}}}", text)
        if token in "_^":
            latex, text = self.argument()
            mark = "" if text in ("*", "′") else token
            return Spelling(f"{token}{{{latex}}}", mark + text)
        if command in _FONTS:
            latex, text = self.argument(literal=True)
            font = "mathrm" if command in ("operatorname", "text") else command
            if font == "mathcal" and text == "D":
                text = "𝒟"
            return Spelling(f"\\{font}{{{text if text.isascii() and text.isalpha() else latex}}}", text)
        if command in _OVER:
            latex, text = self.argument()
            return Spelling(f"{token}{{{latex}}}", text + _OVER[command])
        return self.mark(token, command)

    def mark(self, token: str, command: str) -> Spelling:
        if token in self.slots:
            return Spelling(*[f"#{self.slots.index(token) + 1}"] * 2)
        if command in _SIGNS or command in (*GREEK.values(), "phi"):
            return Spelling(token, _SIGNS[command] if command in _SIGNS else LETTERS[command].text)
        if token in LETTERS or re.fullmatch("[A-Za-z]+|[0-9]", token):
            return spell_word(token)
        if token in "'′":
            return MARKS["prime"]
        if token in "()[],;|+-*":
            return Spelling(token, token + " " * (token in ",;"))
        raise self.refuse(f"{token} is not allowed")
