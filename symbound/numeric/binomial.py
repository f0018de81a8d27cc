"""The binomial tail and its inverse at single points, in logarithms so that nothing underflows."""

from __future__ import annotations

import math

from symbound.errors import UndecidedError
from symbound.numeric import dyadic as dy, elementary as el, intervals as iv
from symbound.numeric.divergence import from_log_odds, just_below_one, probability, reach, rough_log_odds
from symbound.numeric.dyadic import Dyadic
from symbound.numeric.gamma import log_choose
from symbound.numeric.intervals import Context, Ends
from symbound.numeric.newton import Tangent, enclose_root

_ROUGH_BITS = 200
_HALF = dy.exactly(1, -1)
MAX_TERMS = 1_000_000  # of one tail; fewer from about 500 digits, where each costs the square of its length
_FLOAT_TRIALS, _FLOAT_TERMS = 10**9, 2000  # up to these sizes, doubles give a good first guess quickly


def too_many_terms() -> UndecidedError:
    return UndecidedError("the exact tail has too many terms at this size; use fewer digits or a kl bound")


def working_context(m: int, prec: int) -> Context:
    """The precision to which ``log_tail`` needs its probabilities."""
    return Context(prec + 2 * m.bit_length() + 12)


def log_tail(k: int, m: int, p: Ends, q: Ends, prec: int) -> tuple[Ends, Ends]:
    """ln Bin(k, m, p) for 0 <= k < m and q = 1 - p, both positive; and its slope against ln(q/p)."""
    context = Context(prec + m.bit_length() + 12)
    log_p, log_q = el.log(context, p), el.log(context, q)
    powers = iv.mul(context, iv.integer(k + 1), log_p), iv.mul(context, iv.integer(m - k), log_q)
    log_density = iv.total(context, log_choose(m, k, prec), *powers)
    below_mean = dy.less(dy.exactly(2 * k + 1, -1), dy.mul(dy.exactly(m + 1), p[0], context.prec, False))
    hazard = _hazard(k, m, p, prec) if below_mean else _hazard(m - k - 1, m, q, prec)
    log_smaller = iv.sub(context, log_density, el.log(context, iv.div(context, hazard, iv.integer(m - k))))
    if below_mean:
        return log_smaller, hazard
    other = el.exp(context, log_smaller)
    slope = iv.div(context, iv.mul(context, hazard, other), iv.sub(context, iv.ONE, other))
    return el.log1p(context, iv.neg(context, other)), slope


def _hazard(k: int, m: int, p: Ends, prec: int) -> Ends:
    """(m - k) p Pr[k successes] / Bin(k, m, p), for (m + 1) p > k.

    It is the incomplete beta function's continued fraction b0 + a1/(b1 + a2/(b2 + ...)) in the form of
    DiDonato and Morris. Every term is positive, so cutting it off anywhere brackets the value. Away from the
    mean it needs a few hundred terms however large m is. The numbers are integers in units of 2^-scale.
    """
    scale = working_context(m, prec).prec
    one, rest = 1 << scale, m - k
    y, highest = (dy.to_integer(dy.shift(end, scale), up) for end, up in zip(p, (False, True), strict=True))
    slack = 4 * (m + 1) ** 2 * (highest - y + 1)  # how far the rounding of p can move a term
    x, lead = one - y, (m + 1) * y - k * one
    x_squared, b = x * x >> scale, rest * lead // (rest + 1)
    variance, distance = k * rest // m, lead >> scale
    limit = _term_limit(k, m, distance, prec)
    terms, previous, gained = [], b + 1, -math.log2(1 + math.isqrt(variance) // (distance + 1))
    for n in range(1, k + 1):
        odd, pairs = rest + 2 * n - 1, n * (k + 1 - n)
        a = (rest + n - 1) * (m + n) * pairs * x_squared // (odd * odd)
        terms.append((b, a))
        b = n * one + pairs * x // odd + (rest + n) * (lead + n * (one + y)) // (odd + 2)
        # Successive convergents draw together by the factor (previous - b) / previous.
        excess = (a << scale) // previous
        previous = b + excess
        gained += math.log2(previous) - math.log2(excess + 1)
        if gained > prec + 8:
            break
        if n > limit:
            raise too_many_terms()
    # What was cut off adds at most a / b to the last term, where a <= (m + 1)^2 and b >= 1.
    low, high = b - slack, b + slack + (0 if len(terms) == k else (m + 1) ** 2 * one)
    for b, a in reversed(terms):
        low, high = (
            b - slack + (max(a - slack, 0) << scale) // high,
            b + slack + (a + slack << scale) // low + 1,
        )
    return dy.exactly(low, -scale), dy.exactly(high, -scale)


def _term_limit(k: int, m: int, distance: int, prec: int) -> int:
    """How many terms the continued fraction may take, with k at that distance below the mean."""
    limit = MAX_TERMS // (1 + (working_context(m, prec).prec // 1600) ** 2)
    # The first n terms give about 3 (distance + n) sqrt(n / variance) bits, so a hopeless case shows at once.
    if k > 2 * limit and 32 * (distance + limit) ** 2 * limit < prec**2 * (k * (m - k) // m):
        raise too_many_terms()
    return limit


def tail_inverse(k: int, m: int, delta: Ends, prec: int) -> Ends:
    """BinInv(k, m, delta) for 0 <= k < m and a narrow delta inside (0, 1)."""
    context = Context(prec + 10)
    depth = iv.div(context, iv.neg(context, el.log(context, delta)), iv.integer(m))
    if k == 0:
        return iv.neg(context, el.expm1(context, iv.neg(context, depth)))
    if dy.less(dy.exactly(prec), depth[0]):  # more errors than none only raise the limit
        return just_below_one(prec)
    if not dy.less(_HALF, delta[1]):
        # The median of the count at p = k/m is k, and Chernoff's bound limits the tail from the other side.
        rate = iv.ratio(k, m, context.prec)
        if iv.accuracy(bracket := (rate[0], reach(context, rate, depth)[1])) >= prec:
            return bracket
    if dy.less(delta[0], _HALF):
        return probability(_log_odds_of_limit(k, m, delta, prec), prec)
    mirrored = _log_odds_of_limit(m - k - 1, m, iv.sub(context, iv.ONE, delta), prec)
    return probability(iv.neg(context, mirrored), prec)


def _log_odds_of_limit(k: int, m: int, delta: Ends, prec: int) -> Ends:
    """Against the log odds the log of the tail is concave, so Newton's method cannot go astray."""
    context = Context(prec + m.bit_length() + 30)
    target = el.log(context, delta)
    steepness = min(k + 1, m - k).bit_length() // 2  # the slope is at least about 2^steepness

    if prec > _ROUGH_BITS:  # a refusal should come before the rough passes
        spread = iv.sqrt(context, iv.mul(context, iv.neg(context, target), iv.integer(2 * k + 2)))
        _term_limit(k, m, dy.to_integer(spread[1], True), max(prec - steepness, 20))

    def excess(t: Dyadic, bits: int) -> Tangent:
        needed = max(bits - steepness, 20) + 6
        p, q = from_log_odds(working_context(m, needed), iv.point(t))
        log, slope = log_tail(k, m, p, q, needed)
        # The log of the slope changes at the rate slope - surplus, and the surplus at about the variance.
        surplus = iv.sub(context, iv.mul(context, iv.integer(m + 1), p), iv.integer(k + 1))
        bend = 5 + max(*map(dy.magnitude, (*surplus, slope[1])), steepness + 1)
        return Tangent(iv.sub(context, target, log), slope, bend)

    return enclose_root(excess, _guess(k, m, iv.neg(context, target)), prec)


def _guess(k: int, m: int, surprise: Ends) -> Dyadic:
    """Roughly the log odds at which the tail is exp(-surprise)."""
    level, rough = dy.to_float(surprise[0]), 40 + m.bit_length()
    if level < 1e15:  # half the square of the normal quantile
        reduced = max(level - math.log(4 * math.pi * level) / 2, level / 8)
        spread = math.sqrt(2 * reduced * (m + 1) / (k + 1) / (m - k)) if m < _FLOAT_TRIALS else math.inf
        if spread < 4 and k < _FLOAT_TERMS:
            return dy.of_float(_float_root(k, m, level, math.log((k + 1) / (m - k)) + min(spread, 1)))
        surprise = iv.point(dy.of_float(reduced))
    q, rest = iv.ratio(k + 1, m + 1, rough), iv.ratio(m - k, m + 1, rough)
    return rough_log_odds(q, rest, iv.div(Context(rough), surprise, iv.integer(m)), rough)


def _float_root(k: int, m: int, surprise: float, t: float) -> float:
    """Newton's method in doubles, which leaves one or two steps for the intervals."""
    offset = math.lgamma(m + 1) - math.lgamma(k + 1) - math.lgamma(m - k + 1) + surprise
    ratios = [j / (m - j + 1) for j in range(k, 0, -1)]
    for _ in range(12):
        against = math.exp(-t)
        term = total = 1.0
        for ratio in ratios:
            term *= ratio * against
            total += term
            if term < 1e-16:
                break
        log_tail = offset - k * math.log1p(against) - (m - k) * math.log1p(1 / against) + math.log(total)
        step = log_tail * total * (1 + against) / (m - k)
        t += step
        if abs(step) < 1e-8:
            break
    return t
