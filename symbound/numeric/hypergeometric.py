"""The hypergeometric tail and its inverse: floats propose the count, and enclosures accept it."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from symbound.numeric import dyadic as dy, elementary as el, intervals as iv
from symbound.numeric.binomial import MAX_TERMS, too_many_terms
from symbound.numeric.gamma import log_choose
from symbound.numeric.intervals import Context, Ends
from symbound.numeric.search import least_integer


def _step(j: int, m: int, marked: int, total: int) -> tuple[int, int]:
    """The ratio of the chance of j - 1 marked draws to that of j."""
    return j * (total - marked - m + j), (marked - j + 1) * (m - j + 1)


def exact_tail(k: int, m: int, marked: int, total: int) -> Fraction:
    ways = sum(math.comb(marked, j) * math.comb(total - marked, m - j) for j in range(min(k, m) + 1))
    return Fraction(ways, math.comb(total, m))


def log_tail(k: int, m: int, marked: int, total: int, prec: int) -> Ends:
    """The log of the chance that m draws meet at most k marked items, where that is neither 0 nor 1."""
    context = Context(prec + total.bit_length() + 10)
    above, below = _step(k, m, marked, total)
    if above > below:  # k is past the mode, so the other tail is the one whose terms fall
        other = el.exp(context, log_tail(m - k - 1, m, total - marked, total, prec))
        return el.log1p(context, iv.neg(context, other))
    scale = prec + 2 * k.bit_length()
    term = partial_sum = 1 << scale
    j, spare, limit = k, total - marked - m, k - MAX_TERMS
    while term:
        term = term * (j * (spare + j)) // ((marked - j + 1) * (m - j + 1))
        partial_sum += term
        j -= 1
        if j < limit:
            raise too_many_terms()
    # Each of the k terms, summed or not, was rounded down by less than the number of steps.
    terms = dy.exactly(partial_sum, -scale), dy.exactly(partial_sum + k * (k - j), -scale)
    ways = log_choose(marked, k, prec), log_choose(total - marked, m - k, prec), el.log(context, terms)
    return iv.sub(context, iv.total(context, *ways), log_choose(total, m, prec))


def _estimated_log_tail(k: int, m: int, marked: int, total: int) -> float:
    """The last term, times a geometric series for those before it."""
    above, below = _step(k, m, marked, total)
    if above >= below:
        return 0.0
    ways = _log_ways(marked, k) + _log_ways(total - marked, m - k) - _log_ways(total, m)
    return ways - math.log((below - above) / below)


def _log_ways(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _by_secants(excess: Callable[[int], float], guess: int, low: int, high: int) -> int:
    """A better guess at where a falling function crosses 0."""
    guess = min(guess, high)
    before = guess - 1
    for _ in range(8):
        rise = excess(guess) - excess(before) if before >= low else 0
        if not (rise and math.isfinite(rise)):
            break
        step = math.ceil(-excess(guess) * (guess - before) / rise)
        before, guess = guess, min(max(guess + step, low), high)
    return guess


def tail_inverse(k: int, m: int, level: Ends, total: int, prec: int) -> tuple[int, int]:
    """Bounds on HypInv(k, m, level, total), for 0 <= k < m <= total and a level inside (0, 1)."""
    target = el.log(Context(prec + 20), level)
    first, last = k + 1, total - m + k + 1

    @cache
    def excess(marked: int) -> Ends:
        for bits in (32, prec + 10):
            difference = iv.sub(Context(60), log_tail(k, m, marked, total, bits), target)
            if iv.sign_of(difference):
                break
        return difference

    guess, goal = None, dy.to_float(target[0])
    if total < 1 << 100:
        guess = least_integer(lambda marked: _estimated_log_tail(k, m, marked, total) <= goal, first, last)
        guess = _by_secants(lambda marked: dy.to_float(excess(marked)[0]), guess, first, last - 1)
    surely = least_integer(lambda marked: dy.signum(excess(marked)[1]) <= 0, first, last, guess)
    return least_integer(lambda marked: dy.signum(excess(marked)[0]) <= 0, first, surely, surely), surely
