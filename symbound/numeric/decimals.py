"""Decimals of any length and exponent, as (significand, power of ten), and their directed rounding."""

from __future__ import annotations

from decimal import Decimal
from functools import lru_cache
from typing import TypeAlias

from symbound.numeric import dyadic as dy, elementary as el, intervals as iv
from symbound.numeric.dyadic import Dyadic
from symbound.numeric.intervals import Context, Ends

Scientific: TypeAlias = tuple[int, int]

_LOG10_OF_2 = 0.30102999566398120


def integer_text(n: int) -> str:
    """``str(n)``, without Python's limit of 4300 digits."""
    return str(n) if n.bit_length() < 2000 else str(Decimal(n))


@lru_cache(maxsize=256)
def _ten_to(n: int) -> int:
    return 10**n


def bits_for(digits: int) -> int:
    return digits * 3322 // 1000 + 1


def enclose_decimal(significand: int, exponent: int, prec: int) -> Ends:
    if abs(exponent) <= max(prec, 400):
        return iv.ratio(significand * _ten_to(max(exponent, 0)), _ten_to(max(-exponent, 0)), prec)
    return iv.mul(Context(prec), iv.integer(significand), _power_of_ten(exponent, prec))


@lru_cache(maxsize=16)
def _power_of_ten(exponent: int, prec: int) -> Ends:
    log = iv.mul(roomy := Context(prec + exponent.bit_length() + 8), iv.integer(exponent), _ln10(roomy.prec))
    return el.exp(roomy, log)


@lru_cache(maxsize=16)
def _ln10(prec: int) -> Ends:
    return el.log(Context(prec), iv.integer(10))


def _decade_below(x: Dyadic) -> int:
    """An n with 10^n <= |x| < 10^(n + 2)."""
    twos = dy.magnitude(x) - 1
    if abs(twos) < 1 << 30:
        return int((twos * _LOG10_OF_2 - 0.001) // 1)
    context = Context(twos.bit_length() + 20)
    return dy.to_integer(
        iv.div(context, el.log(context, iv.point(dy.exactly(1, twos))), _ln10(context.prec))[0], False
    )


def to_decimal(x: Dyadic, digits: int, up: bool) -> Scientific:
    """A finite x rounded to so many significant digits. The significand has exactly that many, or is 0."""
    if not x[1]:
        return 0, 0
    away = up != bool(x[0])
    exponent = _decade_below(x) + 1 - digits
    if abs(exponent) <= max(4 * digits, 400):
        top = int(x[1]) * _ten_to(max(-exponent, 0)) << max(x[2], 0)
        size = _divided(-(-top >> max(-x[2], 0)) if away else top >> max(-x[2], 0), max(exponent, 0), away)
    else:
        context = Context(max(bits_for(digits), x[3]) + 64)
        scaled = iv.div(context, iv.absolute(context, iv.point(x)), _power_of_ten(exponent, context.prec))
        size = dy.to_integer(scaled[away], away)
    while size >= _ten_to(digits):
        size, exponent = _divided(size, 1, away), exponent + 1
    return -size if x[0] else size, exponent


def _divided(n: int, places: int, up: bool) -> int:
    return -(-n // _ten_to(places)) if up else n // _ten_to(places)


def shortened(number: Scientific, places: int, up: bool) -> Scientific:
    """The number with its last so many digits rounded off."""
    significand, exponent = number
    if places <= 0:
        return number
    return _divided(significand, min(places, significand.bit_length() + 1), up), exponent + places


def written(number: Scientific, trim: bool) -> tuple[str, str]:
    """The digits with their point, and the power of ten that follows them, which may be empty."""
    significand, exponent = number
    figures, minus = integer_text(abs(significand)), "-" * (significand < 0)
    before_point = len(figures) + exponent
    if trim:
        figures = figures.rstrip("0").ljust(before_point if 0 < before_point <= 21 else 1, "0")
    if -4 < before_point <= 0:
        return f"{minus}0.{'0' * -before_point}{figures}", ""
    plain = 0 < before_point <= len(figures)
    split = before_point if plain else 1
    power = "" if plain else integer_text(before_point - 1)
    return f"{minus}{figures[:split]}.{figures[split:]}".rstrip("."), power


def order(x: Scientific, y: Scientific) -> int:
    """The sign of x - y."""
    places = x[1] - y[1]
    # Past the other's length, a further shift changes nothing.
    left = x[0] * 10 ** min(max(places, 0), y[0].bit_length())
    right = y[0] * 10 ** min(max(-places, 0), x[0].bit_length())
    return (left > right) - (left < right)
