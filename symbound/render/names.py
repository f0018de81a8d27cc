"""How a name such as ``eps``, ``h_hat`` or ``x_1`` is written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from symbound.errors import InputError
from symbound.render.escaping import GREEK, escape_latex


class Spelling(NamedTuple):
    latex: str
    text: str


_LETTERS = {name: Spelling(f"\\{name}", letter) for letter, name in GREEK.items()}
_LETTERS |= {letter: _LETTERS[name] for letter, name in GREEK.items()}
_LETTERS |= dict.fromkeys(("eps", "epsilon"), _LETTERS["ε"]) | {"lam": _LETTERS["λ"]}
_LETTERS |= {"phi": Spelling(r"\phi", "φ"), "ell": Spelling(r"\ell", "ℓ")}

_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_MARKS = {"star": Spelling("^*", "*"), "prime": Spelling("'", "′")}
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _word(word: str) -> Spelling:
    if word in _LETTERS:
        return _LETTERS[word]
    if re.fullmatch(r"[A-Za-z]|[0-9]+", word):
        return Spelling(word, word)
    if re.fullmatch(r"[A-Za-z0-9]+", word):
        return Spelling(rf"\mathrm{{{word}}}", word)
    if re.fullmatch(r"\{\w+([-+,]\w+)*\}", word):
        parts = [
            _word(part) if part.isalnum() else Spelling(part, part) for part in re.split(r"(\W)", word[1:-1])
        ]
        return Spelling("".join(part.latex for part in parts), f"{{{''.join(part.text for part in parts)}}}")
    return Spelling(rf"\text{{{escape_latex(word)}}}", word)


@lru_cache(maxsize=1024)
def spell(name: str, new_stem: Spelling | None = None) -> Spelling:
    """A name is a stem, then an accent, a mark and a subscript, each optional and after an underscore."""
    stem, *suffixes = name.split("_")
    if not all((stem, *suffixes)):
        return _word(name)
    latex, text = new_stem or _word(stem)
    if re.search(r"[_^']", latex) and new_stem:
        latex = f"{{{latex}}}"
    if suffixes[:1] == ["cal"] and re.fullmatch("[A-Z]", latex):
        latex, text = rf"\mathcal{{{latex}}}", f"{text}_{suffixes.pop(0)}"
    if suffixes and suffixes[0] in _ACCENTS and len(text) == 1:
        accent = suffixes.pop(0)
        latex, text = rf"\{accent}{{{latex}}}", unicodedata.normalize("NFC", text + _ACCENTS[accent])
    mark = _MARKS[suffixes.pop()] if suffixes and suffixes[-1] in _MARKS else Spelling("", "")
    if suffixes:
        index = "_".join(suffixes)
        inner = _word(index).latex
        latex += f"_{inner}" if len(inner) == 1 else f"_{{{inner}}}"
        text += (
            index.translate(_SUBSCRIPT_DIGITS)
            if index.isdigit()
            else f"_{_word(index).text if index[0] == '{' else index}"
        )
    return Spelling(latex + mark.latex, text + mark.text)


_FONTS = ("mathcal", "mathbb", "mathfrak", "mathbf", "mathsf", "mathit", "mathrm", "operatorname", "text")
_OVER = _ACCENTS | {"widehat": "\u0302", "overline": "\u0304", "widetilde": "\u0303"}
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
    return reader.sequence(closing=None)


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
            accent = next((name for name, mark in _ACCENTS.items() if mark == token), None)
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
            return Spelling(token, _SIGNS[command] if command in _SIGNS else _LETTERS[command].text)
        if token in _LETTERS or re.fullmatch("[A-Za-z]+|[0-9]", token):
            return _word(token)
        if token in "'′":
            return _MARKS["prime"]
        if token in "()[],;|+-*":
            return Spelling(token, token + " " * (token in ",;"))
        raise self.refuse(f"{token} is not allowed")
