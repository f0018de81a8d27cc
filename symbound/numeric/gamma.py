"""The gamma function, factorials and binomial coefficients on intervals."""

from __future__ import annotations

import math
from functools import lru_cache
from threading import Lock

from mpmath.libmp import mpf_loggamma

from symbound.numeric import dyadic as dy, elementary as el, intervals as iv
from symbound.numeric.compiler import Undefined
from symbound.numeric.dyadic import INF, Dyadic, less
from symbound.numeric.intervals import Context, Ends

_BERNOULLI_LOCK = Lock()  # mpmath extends its table of Bernoulli numbers in place
_MAX_PREC = 3000  # beyond this mpmath takes minutes to make that table, unless x is large
_ZEROS = dy.ONE, dy.exactly(2)
# ln Gamma falls until a point between these two, and is above the third.
_TURN = dy.of_float(1.4616), dy.of_float(1.4617)
_LEAST_VALUE = dy.of_float(-0.1214863)


def affordable(factors: int, size: int, prec: int) -> bool:
    """Whether a product of so many integers up to ``size`` is quicker done exactly than by logarithms."""
    return factors * size.bit_length() <= max(4000, 40 * prec)


def _loggamma_at(x: Dyadic, prec: int) -> Ends:
    if not x[1]:
        return iv.point(INF)
    context, ends = Context(prec), iv.point(x)
    if dy.magnitude(x) > prec:  # (x - 1) ln x - x <= ln Gamma(x) <= x ln x - x
        log = el.log(context, ends)
        return iv.sub(context, iv.mul(context, iv.sub(context, ends, iv.UNIT), log), ends)
    if dy.magnitude(x) < -prec:  # 1 - x <= x Gamma(x) <= 1
        return iv.neg(context, iv.add(context, el.log(context, ends), (dy.ZERO, dy.shift(x, 1))))
    if iv.is_whole(ends) and affordable(n := dy.to_integer(x, False), n, prec):
        return el.log(context, iv.integer(math.factorial(n - 1)))
    return _loggamma_by_mpmath(x, min(prec, max(_MAX_PREC, _MAX_PREC * dy.magnitude(x) // 6)))


def _loggamma_by_mpmath(x: Dyadic, prec: int) -> Ends:
    near = dy.rounded(x[1], x[2], prec, True)
    with _BERNOULLI_LOCK:
        value = el.widened(mpf_loggamma(near, prec + el.GUARD_BITS), prec) if near not in _ZEROS else iv.ZERO
    if near == x:
        return value
    # The slope is at most 1/x + ln(1 + x) in size.
    context = Context(30)
    slope = iv.add(context, iv.div(context, iv.ONE, iv.point(x)), el.log1p(context, iv.point(near)))
    moved = dy.mul(dy.sub(near, x, 30, True), slope[1], 30, True)
    return iv.add(Context(prec), value, (dy.neg(moved), moved))


def _reaches_poles(context: Context, x: Ends) -> bool:
    if dy.signum(x[0]) <= 0:
        if iv.is_whole(x):
            raise Undefined
        context.defined = False
    return bool(x[0][0])


def loggamma(context: Context, x: Ends) -> Ends:
    if _reaches_poles(context, x):
        return iv.REALS
    left = _loggamma_at(x[0], context.prec)
    both = left if x[0] == x[1] else iv.hull(left, _loggamma_at(x[1], context.prec))
    if less(_TURN[1], x[0]) or less(x[1], _TURN[0]):
        return both
    # Near the turn the slope is below 1/1000 in size.
    near = not (less(x[0], _TURN[0]) or less(_TURN[1], x[1]))
    return dy.sub(both[0], dy.sub(x[1], x[0], 30, True), context.prec, False) if near else _LEAST_VALUE, both[
        1
    ]


def _with_room_for(x: Ends, prec: int) -> Context:
    """A context in which ln Gamma(x) is known to ``prec`` bits after the point."""
    return Context(prec + 10 + (min(max(dy.magnitude(x[1]), 0), 2 * prec) if x[1][1] else 0))


def gamma(context: Context, x: Ends) -> Ends:
    if x[1][0] and less(dy.exactly(-100), x[0]):
        return iv.div(context, gamma(context, iv.add(context, x, iv.ONE)), x)
    if _reaches_poles(context, x):
        return iv.REALS
    if iv.is_whole(x) and dy.magnitude(x[0]) < 9:
        return iv.ratio(math.factorial(dy.to_integer(x[0], False) - 1), 1, context.prec)
    return el.exp(context, loggamma(_with_room_for(x, context.prec), x))


def factorial(context: Context, x: Ends) -> Ends:
    return gamma(context, iv.add(context, x, iv.ONE))


@lru_cache(maxsize=256)
def log_choose(n: int, k: int, prec: int) -> Ends:
    """ln C(n, k) for integers 0 <= k <= n, to about ``prec`` bits after the point."""
    context = Context(prec + n.bit_length() + 10)
    if affordable(min(k, n - k), n, prec):
        return el.log(context, iv.ratio(math.comb(n, k), 1, context.prec))
    return _log_choose(context, iv.integer(n), iv.integer(k))


def _log_choose(context: Context, n: Ends, k: Ends) -> Ends:
    top, left, right = (loggamma(context, iv.add(context, x, iv.ONE)) for x in (n, k, iv.sub(context, n, k)))
    return iv.sub(context, top, iv.add(context, left, right))


def binomial(context: Context, n: Ends, k: Ends) -> Ends:
    if iv.is_whole(k):
        if k[0][0] or (iv.is_whole(n) and not n[0][0] and less(n[0], k[0])):
            return iv.ZERO
        if dy.magnitude(k[0]) <= 7:
            result = iv.ONE
            for i in range(dy.to_integer(k[0], False)):
                result = iv.div(
                    context, iv.mul(context, result, iv.sub(context, n, iv.integer(i))), iv.integer(i + 1)
                )
            return result
    roomy = _with_room_for(n, context.prec)
    if all(less(dy.MINUS_ONE, x[0]) for x in (n, k, iv.sub(roomy, n, k))):
        return el.exp(context, _log_choose(roomy, n, k))
    context.defined = False
    return iv.REALS
