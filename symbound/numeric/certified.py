"""Certified signs, integers and decimals: doubles first, then rising precision, and exact forms for ties."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy.core.function import AppliedUndef

from symbound.errors import DomainError, InputError, UndecidedError
from symbound.exact import Huge, substitute
from symbound.functions import Bin, BinInv, HypInv, Phi
from symbound.numeric import decimals, dyadic as dy, floats, intervals as iv
from symbound.numeric.compiler import Undefined
from symbound.numeric.enclosures import Number, Values, at_point, constant, interval_program, operands
from symbound.numeric.intervals import Context, Ends
from symbound.numeric.real import Enclosure, Real, Rounding, check_digits
from symbound.relations import Relation

if TYPE_CHECKING:
    from symbound.numeric.forms import Form

SPARE_BITS = 24
_BASE_LIMIT = 4096
_MAX_INPUT_BITS = 40_000
_JUMPING = (sp.floor, sp.ceiling, sp.binomial, Bin, BinInv, HypInv, Phi)
_HOLDS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
}


class Quantity:
    """An expression at exact values, from which ever closer enclosures can be drawn."""

    __slots__ = ("_form", "expr", "numbers", "symbols")

    def __init__(self, expr: sp.Expr, values: Values | None) -> None:
        self.expr, counts = _with_counts_apart(expr)
        if counts:
            given = dict(zip(*operands(expr, values), strict=True))
            values = given | {name: substitute(count, given) for name, count in counts}
        self.symbols, self.numbers = operands(self.expr, values)
        self._form: list[Form | None] = []

    def roughly(self) -> floats.Box:
        return floats.at_point(self.expr, self.symbols, self.numbers)

    def form(self) -> Form | None:
        """The value in a normal form in which equal terms have cancelled, if it is defined and has one."""
        if not self._form:
            from symbound.numeric.ties import exact_form

            self._form.append(exact_form(self.expr, self.symbols, self.numbers))
        return self._form[0]

    def equals(self, number: Number) -> bool:
        from symbound.numeric.ties import equal

        form = self.form()
        return form is not None and equal(form, number)

    def enclosures(self, bits: int) -> Iterator[Ends]:
        """Enclosures of a value that is surely defined, until the precision reaches its limit.

        Raises ``Undefined`` if it surely is not.
        """
        program, prec, limit = interval_program(self.expr, self.symbols), bits, 0
        while True:
            ends = at_point(program, self.numbers, prec)
            stuck = ends is None or self._form or prec > 2 * bits + 1024
            if stuck and prec > bits and (form := self.form()) is not None:
                ends = iv.clipped(ends or iv.REALS, form.enclose(prec))
            if ends:
                yield ends
            limit = limit or _BASE_LIMIT + 2 * bits + 3 * min(
                _input_bits([self.expr, *self.numbers]), _MAX_INPUT_BITS
            )
            if prec >= limit:
                return
            prec = min(max(2 * prec, self._wanted(ends, prec, bits)), limit)

    @staticmethod
    def _wanted(ends: Ends | None, prec: int, bits: int) -> int:
        """The precision that would give so many good bits, judged by how many were lost."""
        if not (ends and ends[0][1] and ends[1][1]):
            return 0
        return (
            prec
            - iv.accuracy(ends)
            + bits
            + 16
            + min(abs(dy.magnitude(ends[0])).bit_length(), 1 << 17) * (not iv.accuracy(ends))
        )

    def refusal(self, undefined: bool) -> Exception:
        from symbound.render import text

        pairs = zip(self.symbols, self.numbers, strict=True)
        place = ", ".join(f"{text(symbol)} = {text(sp.S(number))[:40]}" for symbol, number in pairs)
        subject = f"{text(self.expr)[:200]}{' at ' * bool(place)}{place}"
        if undefined:
            return DomainError(f"{subject} has no real value; check each logarithm, root and divisor in it")
        return UndecidedError(
            f"could not certify {subject} within the limit on precision; try less extreme values"
        )


@lru_cache(maxsize=4096)
def _with_counts_apart(expr: sp.Expr) -> tuple[sp.Expr, tuple[tuple[sp.Symbol, sp.Expr], ...]]:
    """Names each operand such as m * (k/m) of a function that jumps, so that it can be worked out exactly."""
    names: dict[sp.Expr, sp.Symbol] = {}

    def visit(node: sp.Expr) -> sp.Expr:
        if not (node.args and node.has(*_JUMPING)):
            return node
        jumps = isinstance(node, _JUMPING)
        args = [
            names.setdefault(arg, sp.Dummy(str(arg))) if jumps and _is_worth_naming(arg) else visit(arg)
            for arg in node.args
        ]
        return node.func(*args, evaluate=False)

    return visit(expr), tuple((name, arg) for arg, name in names.items())


def _is_worth_naming(node: sp.Expr) -> bool:
    return bool(node.free_symbols) and node.func in (sp.Add, sp.Mul, sp.Pow) and _is_rational_function(node)


def _is_rational_function(node: sp.Expr) -> bool:
    if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer):
        return all(map(_is_rational_function, node.args))
    return node.is_Rational or isinstance(node, sp.Symbol | AppliedUndef)


def _input_bits(numbers: Sequence[Number]) -> int:
    """The length of the numbers given, which sets how closely they can cancel."""
    total = 0
    for number in numbers:
        if isinstance(number, int | Fraction | sp.Rational):
            total += number.numerator.bit_length() + number.denominator.bit_length()
        elif isinstance(number, Huge):
            size = abs(dy.magnitude(constant(Context(64), number)[0]))
            total += size if size < _MAX_INPUT_BITS else size.bit_length()
        else:
            total += _input_bits(number.args)
    return total


def sign(expr: sp.Expr, values: Values | None = None) -> int | None:
    """The sign of the value; None if it is undefined or cannot be certified."""
    quantity = Quantity(expr, values)
    low, high = quantity.roughly()
    if low > 0 or high < 0 or low == high:
        return (low > 0) - (high < 0)
    try:
        for ends in quantity.enclosures(128):
            if (found := iv.sign_of(ends)) is not None:
                return found
            if quantity.equals(0):
                return 0
    except (Undefined, UndecidedError):
        pass
    return None


def is_defined(expr: sp.Expr, values: Values | None = None) -> bool | None:
    """Whether the expression has a real value; None if that cannot be certified."""
    quantity = Quantity(expr, values)
    try:
        return quantity.roughly() != (-math.inf, math.inf) or any(quantity.enclosures(64)) or None
    except (Undefined, UndecidedError) as error:
        return False if isinstance(error, Undefined) else None


@lru_cache(maxsize=4096)
def _difference(lhs: sp.Expr, rhs: sp.Expr) -> sp.Expr:
    # Unevaluated, so that a term that is undefined on both sides does not cancel.
    return sp.Add(lhs, sp.Mul(-1, rhs, evaluate=False), evaluate=False) if rhs != 0 else lhs


def holds_at(relation: Relation, values: Values | None = None) -> bool | None:
    """Whether the relation is true; None if a side is undefined or the answer cannot be certified."""
    lhs, rhs = relation.lhs, relation.rhs
    left, right = (values.get(lhs, lhs), values.get(rhs, rhs)) if values else (lhs, rhs)
    if isinstance(left, sp.Rational) and isinstance(right, sp.Rational):
        return _HOLDS[relation.op](left.p * right.q, right.p * left.q)
    order = sign(_difference(lhs, rhs), values)
    return None if order is None else _HOLDS[relation.op](order, 0)


def ceiling(expr: sp.Expr, values: Values | None = None) -> int:
    """The least integer that is at least the value."""
    return _integer(Quantity(expr, values), up=True)


def floor(expr: sp.Expr, values: Values | None = None) -> int:
    """The greatest integer that is at most the value."""
    return _integer(Quantity(expr, values), up=False)


def _integer(quantity: Quantity, up: bool) -> int:
    low, high = quantity.roughly()
    to_integer = math.ceil if up else math.floor
    if high - low < 1 and (n := to_integer(low)) == to_integer(high):
        return n
    try:
        size = _integer_bits(quantity) if math.isinf(high - low) else math.frexp(max(-low, high))[1]
        for ends in quantity.enclosures(max(size, 0) + 64):
            if dy.fits_integer(ends[0]) and dy.fits_integer(ends[1]):
                least, greatest = dy.to_integer(ends[0], up), dy.to_integer(ends[1], up)
                candidate = least if up else greatest
                if least == greatest or (least + 1 == greatest and quantity.equals(candidate)):
                    return candidate
    except Undefined:
        raise quantity.refusal(undefined=True) from None
    raise quantity.refusal(undefined=False)


def _integer_bits(quantity: Quantity) -> int:
    for ends in quantity.enclosures(64):
        nearest, furthest = iv.absolute(Context(64), ends)
        if not dy.fits_integer(nearest):
            raise InputError("the answer has more than 100,000 digits; use less extreme values")
        if dy.fits_integer(furthest) and (iv.accuracy(ends) or dy.magnitude(furthest) < 64):
            return dy.magnitude(furthest)
    raise quantity.refusal(undefined=False)


def evaluate(
    expr: sp.Expr,
    values: Values | None = None,
    digits: int = 15,
    rounding: Rounding = "up",
    strict: bool = False,
    capped: bool = False,
) -> Real:
    """The value, rounded up or down to so many digits; with ``strict``, just past it.

    ``capped`` says that it is a probability or a 0/1 risk, and so is vacuous from 1 on.
    """
    digits, quantity = check_digits(digits), Quantity(expr, values)
    bits = decimals.bits_for(digits)
    best, retries = None, 5
    try:
        for ends in quantity.enclosures(bits + SPARE_BITS):
            if not iv.sign_of(ends) and quantity.equals(0):
                ends = iv.ZERO
            if iv.accuracy(ends) < bits + 4:
                continue
            best, settled = to_real(ends, quantity.equals, digits, rounding, strict, capped)
            # Still safe if unsettled: it is then at most one unit in the last digit from the best decimal.
            if settled or (retries := retries - 1) < 0:
                break
    except Undefined:
        raise quantity.refusal(undefined=True) from None
    except UndecidedError:
        if best is None:
            raise
    if best is None:
        raise quantity.refusal(undefined=False)
    return best


def to_real(
    ends: Ends, equals: Callable[[sp.Expr], bool], digits: int, rounding: Rounding, strict: bool, capped: bool
) -> tuple[Real, bool]:
    """The answer for a close enclosure, and whether no decimal of that length is closer."""
    up, safe = rounding == "up", Real.from_ends(ends, digits, rounding, strict, capped)
    if ends[0] == ends[1] or (inside := decimals.to_decimal(ends[not up], digits, up)) == safe.decimal:
        return safe, True
    tie = Real(inside, ends, digits, rounding, True, capped)
    if not equals(tie.expr):
        return safe, False
    return safe if strict else tie, True


def enclose(expr: object, values: Mapping[Any, object] | None = None, digits: int = 15) -> Enclosure:
    """Two decimals with the value of the expression between them. Text and names are accepted.

    >>> enclose("log(2)", digits=4)
    [0.6931, 0.6932]
    """
    from symbound.parsing import as_expression, as_symbol, as_value

    exact = {as_symbol(name): as_value(str(name), value) for name, value in (values or {}).items()}
    return evaluate(as_expression(expr), exact, digits).enclosure
