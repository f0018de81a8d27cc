"""Interval arithmetic. Each result contains the operation's value wherever on its operands it has one."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

from symbound.numeric import dyadic as dy
from symbound.numeric.compiler import Undefined
from symbound.numeric.dyadic import INF, MINUS_INF, Dyadic, less, rounded

Ends: TypeAlias = tuple[Dyadic, Dyadic]

ZERO: Ends = (dy.ZERO, dy.ZERO)
ONE: Ends = (dy.ONE, dy.ONE)
MINUS_ONE: Ends = (dy.MINUS_ONE, dy.MINUS_ONE)
UNIT: Ends = (dy.ZERO, dy.ONE)
NONNEGATIVE: Ends = (dy.ZERO, INF)
REALS: Ends = (MINUS_INF, INF)


class Context:
    """One evaluation: its precision in bits, and whether every operation so far was surely defined."""

    __slots__ = ("defined", "prec")

    def __init__(self, prec: int) -> None:
        self.prec = prec
        self.defined = True


def point(x: Dyadic) -> Ends:
    return x, x


def integer(n: int) -> Ends:
    return point(dy.exactly(n))


def ratio(numerator: int, denominator: int, prec: int) -> Ends:
    if denominator == 1 and numerator.bit_length() <= prec:
        return point(rounded(numerator, 0, prec, False))
    places = max(prec + denominator.bit_length() - numerator.bit_length() + 1, 0)
    quotient, remainder = divmod(numerator << places, denominator)
    return rounded(quotient, -places, prec, False), rounded(quotient + (remainder > 0), -places, prec, True)


def sign_of(x: Ends) -> int | None:
    low, high = dy.signum(x[0]), dy.signum(x[1])
    return low if low == high else None


def is_whole(x: Ends) -> bool:
    """Whether the interval is a single integer."""
    return x[0] == x[1] and x[0][2] >= 0 and not dy.is_infinite(x[0])


def accuracy(x: Ends) -> int:
    """About how many leading bits the ends share."""
    if x[0] == x[1]:
        return dy.MAX_INTEGER_BITS
    if not (sign_of(x) and x[0][1] and x[1][1]):
        return 0
    return max(dy.magnitude(x[0]) - dy.magnitude(dy.sub(x[1], x[0], 8, True)), 0)


def hull(x: Ends, y: Ends) -> Ends:
    return dy.least(x[0], y[0]), dy.greatest(x[1], y[1])


def clipped(x: Ends, known: Ends) -> Ends:
    """The interval, given that the value also lies in ``known``."""
    return dy.greatest(x[0], known[0]), dy.least(x[1], known[1])


def restricted(context: Context, x: Ends, domain: Ends) -> Ends:
    """The part of an operand that lies in a closed domain."""
    inside = clipped(x, domain)
    if less(inside[1], inside[0]):
        raise Undefined
    context.defined &= inside == x
    return inside


def increasing(at: Callable[[Dyadic], Ends], x: Ends) -> Ends:
    """The range of a function that does not decrease, from its enclosure at a point."""
    return at(x[0]) if x[0] == x[1] else (at(x[0])[0], at(x[1])[1])


def neg(context: Context, x: Ends) -> Ends:
    return dy.neg(x[1]), dy.neg(x[0])


def add(context: Context, x: Ends, y: Ends) -> Ends:
    return dy.add(x[0], y[0], context.prec, False), dy.add(x[1], y[1], context.prec, True)


def sub(context: Context, x: Ends, y: Ends) -> Ends:
    return dy.sub(x[0], y[1], context.prec, False), dy.sub(x[1], y[0], context.prec, True)


def total(context: Context, *terms: Ends) -> Ends:
    return reduce(lambda x, y: add(context, x, y), terms)


def mul(context: Context, x: Ends, y: Ends) -> Ends:
    (a, b), (c, d), prec = x, y, context.prec
    if not c[0]:
        return dy.mul(a, d if a[0] else c, prec, False), dy.mul(b, c if b[0] else d, prec, True)
    if not a[0]:
        return mul(context, y, x)
    if b[0] or d[0]:
        return mul(context, neg(context, x), neg(context, y))
    low = dy.least(dy.mul(a, d, prec, False), dy.mul(b, c, prec, False))
    return low, dy.greatest(dy.mul(a, c, prec, True), dy.mul(b, d, prec, True))


def div(context: Context, x: Ends, y: Ends) -> Ends:
    (a, b), (c, d), prec = x, y, context.prec
    if c[0]:
        if dy.signum(d) <= 0:
            return div(context, neg(context, x), neg(context, y))
        context.defined = False
        return ZERO if x == ZERO else REALS
    if not c[3]:
        if not d[3]:
            raise Undefined
        context.defined = False
    return dy.div(a, c if a[0] else d, prec, False), dy.div(b, d if b[0] else c, prec, True)


def shift(x: Ends, places: int) -> Ends:
    """The interval times 2^places."""
    return dy.shift(x[0], places), dy.shift(x[1], places)


def sqrt(context: Context, x: Ends) -> Ends:
    low, high = restricted(context, x, NONNEGATIVE) if x[0][0] else x
    return dy.sqrt(low, context.prec, False), dy.sqrt(high, context.prec, True)


def power(context: Context, x: Ends, n: int) -> Ends:
    """x^n for a modest integer n, by repeated squaring; 0^0 is 1."""
    if n <= 1:
        return x if n == 1 else div(context, ONE, power(context, x, -n)) if n else ONE
    if n % 2 == 0:
        root = absolute(context, power(context, x, n // 2))
        return mul(context, root, root)
    if x[0][0] and dy.signum(x[1]) > 0:
        return increasing(lambda end: power(context, point(end), n), x)
    return mul(context, x, power(context, x, n - 1))


def absolute(context: Context, x: Ends) -> Ends:
    if not x[0][0]:
        return x
    return neg(context, x) if x[1][0] else (dy.ZERO, dy.greatest(dy.neg(x[0]), x[1]))


def minimum(context: Context, x: Ends, y: Ends) -> Ends:
    return dy.least(x[0], y[0]), dy.least(x[1], y[1])


def maximum(context: Context, x: Ends, y: Ends) -> Ends:
    return dy.greatest(x[0], y[0]), dy.greatest(x[1], y[1])


def floor(context: Context, x: Ends) -> Ends:
    return dy.whole(x[0], False), dy.whole(x[1], False)


def ceiling(context: Context, x: Ends) -> Ends:
    return dy.whole(x[0], True), dy.whole(x[1], True)


def sign(context: Context, x: Ends) -> Ends:
    return dy.exactly(dy.signum(x[0])), dy.exactly(dy.signum(x[1]))
