"""The two real branches of Lambert's W, the inverse of w e^w, on intervals."""

from __future__ import annotations

import math

from symbound.numeric import dyadic as dy, elementary as el, intervals as iv
from symbound.numeric.compiler import Undefined
from symbound.numeric.dyadic import INF, MINUS_INF, Dyadic
from symbound.numeric.intervals import Context, Ends
from symbound.numeric.newton import Tangent, enclose_root


def principal(context: Context, x: Ends) -> Ends:
    x = _from_branch_point(context, x)
    return iv.increasing(lambda end: _at(end, context.prec, lower=False), x)


def lower(context: Context, x: Ends) -> Ends:
    """Branch -1, which falls from -1 at -1/e to minus infinity at 0."""
    if not x[0][0]:
        raise Undefined
    x = _from_branch_point(context, x)
    context.defined &= bool(x[1][0])
    return iv.increasing(lambda end: _at(dy.neg(end), context.prec, lower=True), iv.neg(context, x))


def _from_branch_point(context: Context, x: Ends) -> Ends:
    if dy.less(dy.exactly(-23, -6), x[0]):
        return x
    furthest, nearest = iv.neg(context, el.exp(Context(2 * context.prec), iv.MINUS_ONE))
    context.defined &= not dy.less(x[0], nearest)
    return iv.restricted(context, x, (furthest, INF))


def _at(x: Dyadic, prec: int, lower: bool) -> Ends:
    context = Context(prec + 10)
    if lower and not x[0]:
        return iv.point(MINUS_INF)
    if not x[1]:
        return iv.point(x)
    if not lower and dy.magnitude(x) < -prec:  # x - 2x^2 <= W(x) <= x
        return dy.sub(x, dy.shift(dy.mul(x, x, 30, True), 1), prec, False), x
    # With w = ±e^t, the equation w e^w = x reads t ± e^t = ln|x|.
    size = iv.absolute(context, iv.point(x))
    if not x[0]:
        return el.exp(context, _log_of_positive(size, prec))
    depth = iv.neg(context, iv.add(context, iv.ONE, el.log(Context(2 * prec + 40), size)))
    t = _log_of_negative(depth, prec, 1 if lower else -1)
    return iv.neg(context, el.exp(context, t))


def _log_of_positive(x: Ends, prec: int) -> Ends:
    """The t with t + e^t = ln x."""
    target = el.log(Context(prec + 40), x)

    def excess(t: Dyadic, bits: int) -> Tangent:
        context = Context(bits + 20)
        w = el.exp(context, iv.point(t))
        value = iv.sub(context, iv.add(context, iv.point(t), w), target)
        return Tangent(value, iv.add(context, w, iv.ONE), 1)

    guess = el.log(Context(60), target)[0] if dy.less(dy.ONE, target[0]) else target[0]
    return enclose_root(excess, guess, prec + 8)


def _log_of_negative(depth: Ends, prec: int, side: int) -> Ends:
    """The t with e^t - 1 - t = depth, on the given side of 0."""
    if dy.signum(depth[0]) <= 0:  # at the branch point, where |t| <= 2 sqrt(depth)
        reach = dy.sqrt(dy.greatest(depth[1], dy.ZERO), prec, True)
        return iv.hull(iv.ZERO, iv.point(dy.mul(reach, dy.exactly(2 * side), prec, True)))
    flatness = max(-dy.magnitude(depth[0]), 0) // 2

    def excess(t: Dyadic, bits: int) -> Tangent:
        context = Context(bits + flatness + 20)
        slope = el.expm1(context, iv.point(t))
        value = iv.sub(context, iv.sub(context, slope, iv.point(t)), depth)
        if side < 0:
            value, slope = iv.neg(context, value), iv.neg(context, slope)
        return Tangent(value, slope, 2 + max(1 - dy.magnitude(slope[0]), 0))

    return enclose_root(excess, _guess(depth[0], side), prec + 8)


def _guess(depth: Dyadic, side: int) -> Dyadic:
    if dy.magnitude(depth) < -30:
        return dy.mul(dy.sqrt(dy.shift(depth, 1), 60, True), dy.exactly(side), 60, True)
    if dy.magnitude(depth) > 50:
        return el.log(Context(60), iv.point(depth))[0] if side > 0 else dy.neg(depth)
    target = dy.to_float(depth)
    t = math.log1p(target + math.sqrt(2 * target)) if side > 0 else -target - math.sqrt(2 * target)
    for _ in range(6):
        t -= (math.expm1(t) - t - target) / math.expm1(t)
    return dy.of_float(t)
