"""Newton's method proposes a root, and the signs on either side of it accept it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from symbound.numeric import dyadic as dy
from symbound.numeric import intervals as iv
from symbound.numeric.dyadic import Dyadic
from symbound.numeric.intervals import Ends

# An enclosure of an increasing function at a point, good to about the bits asked for, and roughly its slope.
Increasing: TypeAlias = Callable[[Dyadic, int], tuple[Ends, Dyadic]]

_MAX_STEPS = 200


def enclose_root(function: Increasing, guess: Dyadic, bits: int, curvature: int = 0) -> Ends:
    """An interval that holds the root, about 2^-bits wide, or as many times |root| if that is above 1.

    A poor guess costs time or width, never soundness. From any guess, a convex or concave function converges.
    The slope changes by about itself over a distance of 2^-curvature.
    """
    root = _approximate(function, guess, bits, curvature)
    return _accepted_end(function, root, bits, -1), _accepted_end(function, root, bits, 1)


def _scale(x: Dyadic) -> int:
    return max(dy.magnitude(x), 0) if x[1] else 0


def _approximate(function: Increasing, x: Dyadic, bits: int, curvature: int) -> Dyadic:
    if bits > 200:  # each step doubles the digits, so only the last needs them all
        x = _approximate(function, x, bits // 2 + 20, curvature)
    for _ in range(_MAX_STEPS):
        value, slope = function(x, bits)
        step = dy.div(value[0], slope, bits, False)
        if not (iv.sign_of(value) and step[1]):
            break
        x = dy.sub(x, step, bits + 10, False)
        if 2 * dy.magnitude(step) - _scale(x) + curvature < -bits - 4:
            break
    return x


def _accepted_end(function: Increasing, root: Dyadic, bits: int, side: int) -> Dyadic:
    lost = 0
    while lost < bits:
        end = dy.add(root, dy.exactly(side, _scale(root) + lost - bits), bits + 10, side > 0)
        if iv.sign_of(function(end, bits)[0]) == side:
            return end
        lost = 2 * lost + 8
    return dy.INF if side > 0 else dy.MINUS_INF
