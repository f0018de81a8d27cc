"""Arrays give the scalar call's integers, and floats on its side."""

from fractions import Fraction

import numpy as np
import pytest

import symbound as sb
from symbound.solving import solve

HOEFFDING = "2*H*exp(-2*m*eps^2) <= delta"
VC = "4*(2*e*m/d)^d*exp(-m*eps^2/8) <= delta"


def one_by_one(solution, digits=15, **values):
    spread = dict(zip(values, np.broadcast_arrays(*map(np.asarray, values.values())), strict=True))
    points = zip(*(array.ravel().tolist() for array in spread.values()), strict=True)
    return [solution.evaluate(digits, **dict(zip(spread, point, strict=True))) for point in points]


@pytest.mark.parametrize(
    ("inequality", "unknown", "where", "values"),
    [
        (HOEFFDING, "m", (), {"H": [[1], [729]], "eps": np.geomspace(1e-8, 5, 40), "delta": 0.05}),
        (HOEFFDING, "H", (), {"m": np.arange(200, 2000, 100), "eps": 0.1, "delta": 0.05}),
        (HOEFFDING, "m", (), {"H": "2^(2^40)", "eps": [0.1, 0.5], "delta": "1e-1000"}),
        (VC, "m", "2*m >= d", {"d": [[1], [10], [500]], "eps": [0.01, 0.1, 3.0, 4.5, 30.0], "delta": 0.05}),
        ("1/(4*m*eps^2) <= delta", "m", (), {"eps": [0.1, 0.2, 0.05], "delta": [[0.05], [0.01]]}),
        ("1/(4*m*eps^2) < delta", "m", (), {"eps": [0.1, 0.2, 0.05], "delta": 0.05}),
        ("(1 - eps)^m <= delta", "m", (), {"eps": [0.2, 0.5, 1e-12], "delta": [[0.64], [2.0**-10]]}),
        ("exp(-m*eps^2) + exp(-m*eps/4) <= delta", "m", (), {"eps": [0.1, 0.5], "delta": 0.05}),
        ("q + 1/sqrt(m) <= eps", "m", "q >= 0", {"q": [0.0, 0.05], "eps": 0.11}),
    ],
)
def test_integers_equal_the_scalar_calls(inequality, unknown, where, values):
    solution = solve(inequality, unknown, where)
    result = solution.evaluate(**values)
    assert result.dtype == np.int64
    assert result.ravel().tolist() == one_by_one(solution, **values)


@pytest.mark.parametrize(
    ("inequality", "unknown", "values"),
    [
        (HOEFFDING, "eps", {"H": 729, "m": np.geomspace(1, 1e15, 30).astype(int), "delta": 0.05}),
        (HOEFFDING, "delta", {"H": 729, "m": [1, 1000, 30_000], "eps": 0.1}),
        (VC, "eps", {"d": [1, 500], "m": 10**7, "delta": 0.05}),
        ("exp(-m*eps^2) + exp(-m*eps/4) <= delta", "eps", {"m": [100, 1000], "delta": 0.05}),
    ],
)
def test_floats_are_safe_and_close(inequality, unknown, values):
    solution = solve(inequality, unknown)
    for got, true in zip(
        solution.evaluate(**values).tolist(), one_by_one(solution, 40, **values), strict=True
    ):
        assert true <= Fraction(got) <= Fraction(str(true)) * (1 + Fraction(1, 10**11))
        assert true <= Fraction(repr(got))


def test_a_greatest_value_rounds_down_and_a_tiny_risk_is_not_zero():
    assert 3 * Fraction(solve("3*x <= c", "x").evaluate(c=[1.0])[0]) <= 1
    assert solve(HOEFFDING, "delta").evaluate(H=1, m=[10**9], eps=0.1)[0] > 0


def test_sizes_past_int64_are_python_integers():
    solution = solve(HOEFFDING, "m")
    result = solution.evaluate(H=1000, eps=np.array([0.1, 1e-12]), delta=0.05)
    assert result.tolist() == [530, 5298317366548036677453216]
    assert {type(size) for size in result} == {int}


def test_elements_of_any_kind():
    solution = solve("2^m >= H", "m")
    assert solution.evaluate(H=[2**64 + 1, 1.5, "3^10", Fraction(9, 2)]).tolist() == [65, 1, 16, 3]
    assert solution.evaluate(H=np.array([2**62 + 1, 2**62])).tolist() == [63, 62]
    assert solution.evaluate(H=np.array([])).shape == (0,)
    assert solution.evaluate(H=np.array(8)) == 3
    assert solve("m*eps >= 1", "m").evaluate(eps=np.array([0.02], np.float32)).tolist() == [50]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"m": 100, "delta": [0.05, 95]}, "at index 1: .*delta=0.05"),
        ({"m": [10, 10.5], "delta": 0.05}, "whole"),
        ({"m": 100, "delta": np.array([0.05, np.nan])}, "finite"),
        ({"m": [1, 2, 3], "delta": [0.1, 0.2]}, "broadcast"),
        ({"m": [[1, 2], [3]], "delta": 0.1}, "m"),
        ({"m": np.array([1j]), "delta": 0.1}, "real"),
    ],
)
def test_bad_elements_are_refused(values, message):
    with pytest.raises(sb.InputError, match=message):
        solve("exp(-m*eps) <= delta", "eps").evaluate(**values)


def test_rows_of_different_shapes_are_refused():
    with pytest.raises(sb.InputError, match="differ in shape"):
        solve(HOEFFDING, "m").evaluate(H=2, eps=[np.ones((2, 2)), np.ones((2, 3))], delta=0.05)
