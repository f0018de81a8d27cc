"""The user's own commands."""

from __future__ import annotations

from dataclasses import dataclass

from symbound.documents.tex import Stream, Tex, joined, tokenize
from symbound.errors import InputError

MAX_EXPANSION = 50_000  # tokens, for one display and the text before it

_NEW_COMMAND = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")


@dataclass(frozen=True)
class _Macro:
    body: list[Tex]
    count: int = 0
    default: list[Tex] | None = None
    is_delimiter: bool = False


class Macros:
    def __init__(self) -> None:
        self._known: dict[str, _Macro] = {}
        self.spent = 0

    def define(self, token: Tex, stream: Stream) -> bool:
        """Reads the definition that ``token`` starts, if it starts one."""
        if token.text in _NEW_COMMAND:
            name = _name(stream)
            macro = _read_macro(stream)
            if token.text != r"\providecommand" or name not in self._known:
                self._known[name] = macro
        elif token.text in (r"\newenvironment", r"\renewenvironment"):
            name = _name(stream)
            self._known[rf"\begin{{{name}}}"] = _read_macro(stream)
            self._known[rf"\end{{{name}}}"] = _Macro(stream.argument())
        elif token.text == r"\DeclareMathOperator":
            name = _name(stream)
            self._known[name] = _from_text(rf"\operatorname{{{joined(stream.argument())}}}", token)
        elif token.text == r"\DeclarePairedDelimiter":
            name, left, right = _name(stream), joined(stream.argument()), joined(stream.argument())
            self._known[name] = _Macro(_from_text(rf"\left{left} #1\right{right}", token).body, 1, [], True)
        elif token.text in (r"\def", r"\gdef"):
            self._define_plain(token, stream)
        elif token.text == r"\let":
            name, _, meaning = _name(stream), stream.skip("="), stream.argument()
            frozen = _Macro([part._replace(expandable=False) for part in meaning])
            self._known[name] = self._known.get(joined(meaning), frozen)
        else:
            return False
        return True

    def _define_plain(self, token: Tex, stream: Stream) -> None:
        name, parameters = _name(stream), ""
        while stream.peek() not in ("{", ""):
            parameters += joined(stream.argument())
        body, count = stream.argument(), parameters.count("#")
        is_simple = parameters == "".join(f"#{number + 1}" for number in range(count))
        # One with delimited arguments becomes a command that the parser refuses.
        self._known[name] = _Macro(body, count) if is_simple else _from_text(r"\unreadable", token)

    def body(self, token: Tex) -> list[Tex]:
        return self._known[token.text].body if token.text in self._known else []

    def expand(self, token: Tex, stream: Stream) -> bool:
        """Puts back on the stream what ``token`` and its arguments stand for, if it is a macro."""
        macro = self._known.get(token.text) if token.expandable else None
        if macro is None:
            return False
        if macro.is_delimiter:
            stream.skip("*")
            stream.optional()
        arguments = []
        if macro.default is not None and not macro.is_delimiter:
            given = stream.optional()
            arguments.append(macro.default if given is None else given)
        arguments += [stream.argument() for _ in range(macro.count - len(arguments))]
        slots = {str(number): argument for number, argument in enumerate(arguments, 1)}
        result: list[Tex] = []
        body = Stream(macro.body)
        for part in body:
            if part.text == "#" and body.peek() in slots:
                result += slots[body.argument()[0].text]
            else:
                result.append(part._replace(place=token.place))
        self.spent += len(result) + 1
        if self.spent > MAX_EXPANSION:
            raise InputError(f"{token.place}: {token.text} expands to more than {MAX_EXPANSION:,} tokens")
        stream.push([part._replace(spaced=token.spaced) for part in result[:1]] + result[1:])
        return True

    def expanded(self, text: str, at: Tex) -> str:
        stream = Stream(tokenize(text.replace("%", r"\%") if "\\" in text else "", at.place))
        return joined(token for token in stream if not self.expand(token, stream)) or text


def _name(stream: Stream) -> str:
    stream.skip("*")
    return joined(stream.argument())


def _read_macro(stream: Stream) -> _Macro:
    count, default = joined(stream.optional() or []), stream.optional()
    return _Macro(stream.argument(), int(count) if count in list("123456789") else 0, default)


def _from_text(text: str, at: Tex) -> _Macro:
    return _Macro(list(tokenize(text, at.place)))
