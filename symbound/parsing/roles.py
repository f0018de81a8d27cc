"""What the grammar cannot see: which names are applied to their brackets, and what each comma is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

from symbound.parsing.brackets import partners
from symbound.parsing.names import SPELLINGS
from symbound.parsing.source import Source, Token
from symbound.parsing.vocabulary import ALSO_NAMES, FUNCTIONS

# Names that stand for one of FUNCTIONS when a bracket follows.
_CALLED = {name: name for name in ALSO_NAMES} | {"W_0": "LambertW", "W_{-1}": "LambertW_lower"}
_CONSTANTS = ("e", "pi")
_WITH_COMMAS = re.compile(r"[0-9.]+(?:(?:,|\{,\})[0-9.]+){1,20}")


def assign_roles(source: Source, tokens: list[Token]) -> list[Token]:
    if source.latex:
        tokens = _without_braces_on_arguments(_with_single_digit_arguments(tokens))
    closers = partners(tokens)
    _mark_function_powers(tokens, closers)
    _mark_applications(source, tokens, closers)
    _refuse_commas_in_numbers(source, tokens)
    for at, closer in closers.items():
        before = tokens[at - 1].type if at else ""
        if before == "IN":
            tokens[at].type, tokens[closer].type = "INTERVAL_OPEN", "INTERVAL_CLOSE"
        elif before == "RADICAL" and tokens[at].value == "[":
            tokens[at].type = "INDEX_OPEN"
        elif before == "ROOT":
            tokens[at - 1].type = "RADICAL"
    return tokens


def _with_single_digit_arguments(tokens: list[Token]) -> list[Token]:
    r"""\frac12 has two arguments."""
    result: list[Token] = []
    owed = [0]  # arguments still due to a command, at each depth of brackets
    for token in tokens:
        while owed[-1] and token.type == "NUMBER" and len(token.value) > 1 and token.value[:2].isdigit():
            result.append(Token("NUMBER", token.value[0], token.start, token.start + 1))
            token = Token("NUMBER", token.value[1:], token.start + 1, token.end)
            owed[-1] -= 1
        result.append(token)
        if token.type == "CLOSE":
            owed.pop()
        else:
            owed[-1] = {"FRACTION": 2, "RADICAL": 1}.get(token.type, max(owed[-1] - 1, 0))
            owed += [0] * (token.type == "OPEN")
    return result


def _without_braces_on_arguments(tokens: list[Token]) -> list[Token]:
    r"""SymPy writes f(x) as f{\left(x \right)}."""
    closers, braces = partners(tokens), set()
    for at, closer in closers.items():
        follows_name = at > 0 and tokens[at - 1].type in ("NAME", "FUNCTION") and tokens[at].value == "{"
        if follows_name and _opens_arguments(tokens, at + 1) and closers[at + 1] == closer - 1:
            braces |= {at, closer}
    return [token for at, token in enumerate(tokens) if at not in braces]


def _mark_function_powers(tokens: list[Token], closers: dict[int, int]) -> None:
    r"""The power in \log_2^3 x belongs to the function."""
    for at, token in enumerate(tokens[:-2]):
        if token.type == "FUNCTION" or (token.type == "NAME" and _is_inverted(tokens, at)):
            token.type = "FUNCTION"
            after = closers.get(at + 2, at + 2) + 1 if tokens[at + 1].type == "UNDER" else at + 1
            if after < len(tokens) and tokens[after].type == "POWER":
                tokens[after].type = "SUPERSCRIPT"


def _is_inverted(tokens: list[Token], at: int) -> bool:
    return tokens[at].value in ("kl", "Bin") and tokens[at + 1].type in ("POWER", "SUPERSCRIPT")


def _mark_applications(source: Source, tokens: list[Token], closers: dict[int, int]) -> None:
    """A name multiplies its bracket, unless the text shows somewhere that it is a function."""
    uses: dict[str, list[int]] = {}
    numbers = {*_CONSTANTS, *(source.numbers or ()), *bare_names(source, tokens)}
    for at, token in enumerate(tokens):
        if token.type == "NAME" and _has_bracket(source, tokens, at) and token.value not in _CONSTANTS:
            uses.setdefault(token.value, []).append(at)
    for name, places in uses.items():
        is_number = name in numbers
        brackets = [list(_outer_tokens(tokens, at + 1, closers)) for at in places]
        listed = any(token.type in ("COMMA", "GIVEN") for inside in brackets for token in inside)
        lone_argument = any(closers[at + 1] == at + 3 for at in places)
        applied = listed or lone_argument or name == "err" or name.endswith("_H")  # m_H, a growth function
        if not is_number:
            _refuse_known_operators(source, tokens[places[0]], tokens[places[0] + 1])
        for at in places:
            if name in _CALLED and (listed or not is_number):
                tokens[at].type, tokens[at].value = "FUNCTION", _CALLED[name]
            elif applied or (source.numbers is not None and not is_number):
                tokens[at].type = "OPAQUE"
    _refuse_powers_of_functions(source, tokens, closers, numbers)


def bare_names(source: Source, tokens: list[Token]) -> set[str]:
    """The names that stand as numbers somewhere: with no bracket, and not as a label like the h of R(h)."""
    closers = partners(tokens)
    labels = {
        at
        for opener, closer in closers.items()
        if opener and tokens[opener - 1].type in ("NAME", "OPAQUE") and _opens_arguments(tokens, opener)
        for at in range(opener + 1, closer)
        if tokens[at - 1].type in ("OPEN", "COMMA") and tokens[at + 1].type in ("CLOSE", "COMMA")
    }
    return {
        token.value
        for at, token in enumerate(tokens)
        if token.type == "NAME" and at not in labels
        if not (_has_bracket(source, tokens, at) or _is_power_before_bracket(tokens, at + 1, closers))
    }


def _has_bracket(source: Source, tokens: list[Token], at: int) -> bool:
    before = tokens[at - 1].type if at else ""
    is_script = before in ("UNDER", "SUPERSCRIPT") or (before == "POWER" and source.latex)
    return _opens_arguments(tokens, at + 1) and not is_script


def _opens_arguments(tokens: list[Token], at: int) -> bool:
    return at < len(tokens) and tokens[at].type == "OPEN" and tokens[at].value in ("(", "[")


def _is_power_before_bracket(tokens: list[Token], at: int, closers: dict[int, int]) -> bool:
    if at + 1 >= len(tokens) or tokens[at].type not in ("POWER", "SUPERSCRIPT"):
        return False
    is_call = tokens[at + 1].type in ("FUNCTION", "OPAQUE")
    return not is_call and _opens_arguments(tokens, closers.get(at + 1, at + 1) + 1)


def _outer_tokens(tokens: list[Token], opener: int, closers: dict[int, int]) -> Iterator[Token]:
    at = opener + 1
    while at < closers[opener]:
        yield tokens[at]
        at = closers.get(at, at) + 1


def _refuse_known_operators(source: Source, name: Token, opener: Token) -> None:
    word, letter = name.value, name.value.partition("_")[0]
    if letter in ("O", "o", "Theta", "Omega"):
        raise source.error("asymptotic notation hides a constant; write the constant", name.start)
    if letter in ("E", "P") and (opener.value == "[" or source.numbers is not None):
        kind = "an expectation" if letter == "E" else "a probability"
        raise source.error(f"{kind} cannot be read; write a name in its place", name.start)
    if re.compile(r"gamma\((?!\s*1\s*[-+])").match(source.text, name.start):
        readings = "Gamma(...) for the function", "gamma*(...)"
        raise source.ambiguous(name.start, opener.end, name.start, *readings)
    if len(word) > 2 and word not in (*SPELLINGS, *_CALLED, "err"):
        same_letters = [known for known in FUNCTIONS if sorted(known.lower()) == sorted(word.lower())]
        if close := same_letters or get_close_matches(word, FUNCTIONS, n=1, cutoff=0.8):
            raise source.error(f"unknown function {word}; did you mean {close[0]}?", name.start)


def _refuse_powers_of_functions(
    source: Source, tokens: list[Token], closers: dict[int, int], numbers: set[str]
) -> None:
    """f^{-1}(y) and f^2(x) are no products."""
    for at, token in enumerate(tokens):
        is_unknown = token.type == "NAME" and token.value not in numbers
        if is_unknown and _is_power_before_bracket(tokens, at + 1, closers):
            opener = closers.get(at + 2, at + 2) + 1
            if source.numbers is not None or closers[opener] == opener + 2:
                head = source.text[token.start : tokens[opener - 1].end]
                message = f"{head}(...) may be a function; for a product write {head} · (...)"
                raise source.error(message, token.start)


def _refuse_commas_in_numbers(source: Source, tokens: list[Token]) -> None:
    """1,000 and 0,05 are refused, but for arguments such as max(1,2)."""
    callers = [""]
    for at, token in enumerate(tokens):
        if token.type == "OPEN":
            takes_list = at > 0 and tokens[at - 1].type in ("FUNCTION", "OPAQUE", "IN")
            callers.append(tokens[at - 1].value or "in" if takes_list else "")
        elif token.type == "CLOSE":
            callers.pop()
        elif token.type == "NUMBER" and (match := _WITH_COMMAS.match(source.text, token.start)):
            groups = re.split(r"\{?,\}?", match[0])
            is_list = callers[-1] not in ("", "ln", "sqrt", "exp") and not re.search(r"\{|,0[0-9]", match[0])
            if not is_list or (callers[-1] == "log" and len(groups[0]) <= len(groups[1]) == 3):
                raise source.ambiguous(*match.span(), token.end, *_comma_readings(groups))


def _comma_readings(groups: list[str]) -> list[str]:
    thousands = groups[0] != "0" and all(len(group.partition(".")[0]) == 3 for group in groups[1:])
    readings = ["".join(groups)] if thousands else []
    if len(groups) == 2 and "." not in "".join(groups):
        readings.append(".".join(groups))
    return readings if len(readings) == 2 else [*readings, f"{', '.join(groups)} for separate numbers"]
