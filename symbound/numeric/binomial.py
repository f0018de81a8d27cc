"""The binomial tail, its inverse and the kl inverse, at single points, in logarithms so that nothing underflows."""

from __future__ import annotations

import math

from symbound.errors import UndecidedError
from symbound.numeric import dyadic as dy, elementary as el, intervals as iv
from symbound.numeric.dyadic import Dyadic
from symbound.numeric.gamma import log_choose
from symbound.numeric.intervals import Context, Ends
from symbound.numeric.newton import Tangent, enclose_root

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
    terms, previous, gained, limit = [], b + 1, 0.0, MAX_TERMS // (1 + (scale // 1600) ** 2)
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
        # The gain grows at most as n^1.5, so a hopeless sum is seen early.
        if n > limit or (n == 1000 and k > 2 * limit and gained * (limit / n) ** 1.5 < prec):
            raise too_many_terms()
    # What was cut off adds at most a / b to the last term, where a <= (m + 1)^2 and b >= 1.
    low, high = b - slack, b + slack + (0 if len(terms) == k else (m + 1) ** 2 * one)
    for b, a in reversed(terms):
        low, high = (
            b - slack + (max(a - slack, 0) << scale) // high,
            b + slack + (a + slack << scale) // low + 1,
        )
    return dy.exactly(low, -scale), dy.exactly(high, -scale)


def _from_log_odds(context: Context, t: Ends) -> tuple[Ends, Ends]:
    """p and 1 - p, given ln(p/(1 - p))."""
    odds = el.exp(context, t)
    q = iv.div(context, iv.ONE, iv.add(context, iv.ONE, odds))
    return iv.clipped(iv.mul(context, odds, q), iv.UNIT), q


def _probability(t: Ends, prec: int) -> Ends:
    context = Context(prec)
    return iv.div(context, iv.ONE, iv.add(context, iv.ONE, el.exp(context, iv.neg(context, t))))


def _just_below_one(prec: int) -> Ends:
    return dy.exactly((1 << prec) - 1, -prec), dy.ONE


def _start(q: Ends, rest: Ends, c: Ends, prec: int) -> Dyadic:
    """Roughly the log odds of klinv(q, c), where rest is 1 - q."""
    context = Context(prec)
    spread = iv.sqrt(context, iv.div(context, iv.shift(c, 1), iv.mul(context, q, rest)))
    if dy.less(spread[1], dy.ONE):
        return iv.add(context, el.log(context, iv.div(context, q, rest)), spread)[1]
    p = iv.total(context, q, iv.mul(context, q, spread), iv.shift(c, 1))
    if dy.less(p[1], dy.exactly(1, -1)):
        return el.log(context, iv.shift(p, 1))[1]
    return iv.sub(context, iv.add(context, iv.div(context, c, rest), iv.ONE), el.log(context, rest))[1]


def tail_inverse(k: int, m: int, delta: Ends, prec: int) -> Ends:
    """BinInv(k, m, delta) for 0 <= k < m and a narrow delta inside (0, 1)."""
    context = Context(prec + 10)
    depth = iv.div(context, iv.neg(context, el.log(context, delta)), iv.integer(m))
    if k == 0:
        return iv.neg(context, el.expm1(context, iv.neg(context, depth)))
    if dy.less(dy.exactly(prec), depth[0]):  # more errors than none only raise the limit
        return _just_below_one(prec)
    if dy.less(delta[0], dy.exactly(1, -1)):
        return _probability(_log_odds_of_limit(k, m, delta, prec), prec)
    mirrored = _log_odds_of_limit(m - k - 1, m, iv.sub(context, iv.ONE, delta), prec)
    return _probability(iv.neg(context, mirrored), prec)


def _log_odds_of_limit(k: int, m: int, delta: Ends, prec: int) -> Ends:
    """Against the log odds the log of the tail is concave, so Newton's method cannot go astray."""
    context = Context(prec + m.bit_length() + 30)
    target = el.log(context, delta)

    def excess(t: Dyadic, bits: int) -> Tangent:
        p, q = _from_log_odds(working_context(m, bits + 4), iv.point(t))
        log, slope = log_tail(k, m, p, q, bits + 4)
        # The log of the slope changes at the rate slope - surplus, and the surplus by the binomial's variance.
        surplus = iv.sub(context, iv.mul(context, iv.integer(m + 1), p), iv.integer(k + 1))
        bend = 5 + max(*map(dy.magnitude, (*surplus, slope[1])), min(k + 1, m - k).bit_length() // 2 + 1)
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
    return _start(q, rest, iv.div(Context(rough), surprise, iv.integer(m)), rough)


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


def divergence(q: Dyadic, p: Dyadic, prec: int) -> Ends:
    """kl(q, p), for q and p in [0, 1]."""
    if q == p:
        return iv.ZERO
    if p in (dy.ZERO, dy.ONE):
        return iv.point(dy.INF)
    gap = iv.sub(Context(2 * prec + 20), iv.point(q), iv.point(p))
    context = Context(prec + 10 + min(iv.accuracy(iv.hull(iv.point(q), iv.point(p))), 2 * prec))
    rests = (iv.sub(context, iv.ONE, iv.point(x)) for x in (q, p))
    terms = (
        _weighted_log(context, iv.point(q), iv.point(p), gap),
        _weighted_log(context, *rests, iv.neg(context, gap)),
    )
    return iv.clipped(iv.total(context, *terms), iv.NONNEGATIVE)


def _weighted_log(context: Context, x: Ends, y: Ends, gap: Ends) -> Ends:
    """x ln(x/y), where the gap is x - y."""
    if x == iv.ZERO:
        return x
    change = iv.div(context, gap, y)
    near = dy.less(dy.exactly(-1, -1), change[0])
    return iv.mul(context, x, el.log1p(context, change) if near else el.log(context, iv.div(context, x, y)))


def divergence_inverse(q: Dyadic, c: Dyadic, prec: int) -> Ends:
    """klinv(q, c), for q in [0, 1] and c >= 0."""
    if q == dy.ONE or c == dy.ZERO:
        return iv.point(q)
    if dy.less(dy.exactly(prec), c):  # 1 - klinv(q, c) <= exp(-c)
        return _just_below_one(prec)
    context, mean, level = Context(prec + 10), iv.point(q), iv.point(c)
    from_zero = iv.neg(context, el.expm1(context, iv.neg(context, level)))
    reach = iv.total(
        context, mean, iv.sqrt(context, iv.shift(iv.mul(context, mean, level), 1)), iv.shift(level, 1)
    )
    if q == dy.ZERO or iv.accuracy((q, reach[1])) > prec:
        return from_zero if q == dy.ZERO else (q, dy.least(reach[1], dy.ONE))
    rest = iv.sub(Context(prec + q[3] + 10), iv.ONE, mean)
    flatness = max(min(dy.magnitude(q), dy.magnitude(rest[0])) - dy.magnitude(c), 0) // 2

    def excess(t: Dyadic, bits: int) -> Tangent:
        roomy = Context(bits + flatness + 30 - dy.magnitude(rest[0]))
        p, complement = _from_log_odds(roomy, iv.point(t))
        gap = iv.sub(roomy, p, mean)
        terms = _weighted_log(roomy, mean, p, iv.neg(roomy, gap)), _weighted_log(roomy, rest, complement, gap)
        value = iv.sub(roomy, iv.total(roomy, *terms), level)
        turning = dy.div(dy.mul(p[1], complement[1], 30, True), gap[0], 30, True)
        return Tangent(value, gap, 1 + max(dy.magnitude(turning), 0))

    bits = prec + min(dy.magnitude(q).bit_length(), dy.magnitude(c).bit_length())
    root = enclose_root(excess, _start(mean, rest, level, bits + flatness), prec + 8)
    return iv.clipped(_probability(root, prec), (q, dy.ONE))
