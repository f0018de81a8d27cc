"""A Real stays on the safe side however it is printed or converted."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, strategies as st

from symbound.numeric import evaluate
from symbound.parsing import as_value

x = sp.Symbol("x")
RADIUS = evaluate(sp.sqrt(sp.log(x) / 2000), {x: 40})  # 0.04294694083467375...
TINY = evaluate(sp.exp(-x), {x: 10**30})


@given(
    st.fractions().filter(bool),
    st.integers(-500, 290),
    st.integers(1, 60),
    st.sampled_from([("up", 1), ("down", -1)]),
)
def test_every_form_is_on_the_safe_side(fraction, exponent, digits, direction):
    value, (rounding, side) = fraction / (1 + abs(fraction)) * Fraction(10) ** exponent, direction
    real = evaluate(x, {x: value}, digits, rounding)
    shown = Fraction(str(real))
    assert 0 <= side * (shown - value) < Fraction(10) ** (Decimal(str(real)).adjusted() + 1 - digits)
    forms = [format(real, spec) for spec in (".3e", ".4f", ".2g")] + [
        str(round(real, 2)),
        str(real.to_digits(2)),
    ]
    forms += [sp.Rational(sp.sympify(real)), sp.Rational(sp.Float(mpmath.mpf(real)))]
    forms += [float(real), repr(float(real))]
    assert all(
        side * (Fraction(str(form) if isinstance(form, sp.Expr) else form) - shown) >= 0 for form in forms
    )
    assert value in real.enclosure
    assert real == shown
    assert hash(real) == hash(shown)


def test_a_float_underflows_only_to_the_safe_side():
    assert float(TINY) == math.ulp(0)
    assert float(evaluate(sp.exp(-x), {x: 1000}, rounding="down")) == 0
    assert 0 < TINY < 1e-300


def test_formats():
    assert [f"{RADIUS:{spec}}" for spec in ("", ".3g", ".1%", "8.3f", "20")] == [
        "0.0429469408346738",
        "0.0430",
        "4.3%",
        "   0.043",
        "  0.0429469408346738",
    ]
    assert f"{TINY:.2e}" == "2.49e-434294481903251827651128918917"
    assert TINY.to_digits(2).math.latex == r"2.5 \times 10^{-434294481903251827651128918917}"


def test_comparisons_are_exact():
    assert 0.0429469408346737 < RADIUS <= 0.0429469408346738
    assert sp.sqrt(sp.log(40) / 2000) < RADIUS
    assert mpmath.mpf("0.04") < RADIUS < Decimal("0.05") < math.inf
    assert sorted([RADIUS, 1, TINY, Fraction(1, 100)]) == [TINY, Fraction(1, 100), RADIUS, 1]
    assert RADIUS != "0.0429469408346738"
    assert pytest.approx(0.0429469408) == RADIUS


def test_arithmetic_keeps_digits_and_size():
    assert pytest.approx(4.29469408346738) == 100 * RADIUS
    assert sp.log(TINY * 2) == pytest.approx(-1e30)
    with mpmath.workdps(50):
        assert abs(evaluate(sp.log(x), {x: 2}, 50) - mpmath.log(2)) < 1e-49


def test_an_answer_can_be_pickled_and_given_back():
    for real in (RADIUS, TINY):
        assert pickle.loads(pickle.dumps(real)) == real
        assert evaluate(x, {x: as_value("x", real)}) == real


def test_only_a_probability_is_vacuous():
    assert [evaluate(x, {x: value}, capped=True).vacuous for value in (Fraction(9, 10), 1, 709)] == [
        False,
        True,
        True,
    ]
    assert not evaluate(x, {x: 709}).vacuous


def test_other_libraries_take_it_for_a_number():
    third, tiny = evaluate(sp.Rational(1, 3)), evaluate(sp.exp(-(10**6)))
    assert (+third, third // 0.1, third % 1) == (third, 3, 0.333333333333334)
    assert np.sqrt(third) == math.sqrt(0.333333333333334)
    assert (np.ones(2) * third).dtype == np.float64
    assert (np.array([0.0, 1.0]) < tiny).tolist() == [True, False]
    assert mpmath.iv.mpf(third).b >= mpmath.mpf(1) / 3
    assert sp.latex(tiny.to_digits(2)) == r"3.3 \times 10^{-434295}"
    assert third == pytest.approx(1 / 3)
