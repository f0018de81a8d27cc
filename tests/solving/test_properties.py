"""Answers put back hold and are the last to hold; enclosures and slopes contain what Arb finds."""

import random

import pytest
import sympy as sp
from hypothesis import assume, given, strategies as st

from symbound import Bin, BinInv, NoSolutionError, SymboundError, m
from symbound.numeric import Undefined, dyadic as dy
from symbound.solving import slopes
from symbound.solving.envelopes import envelope, jet_of
from tests.solving import oracle
from tests.solving.test_cases import solved, without_formula

x = sp.Symbol("x")


def small(most_places):
    return st.builds(
        lambda n, k: sp.Rational(n, 1000 * 10**k), st.integers(1, 999), st.integers(0, most_places)
    )


def large(most_places):
    return st.builds(lambda n, k: sp.Integer(n * 10**k), st.integers(1, 999), st.integers(0, most_places))


VALUES = {"m": large(9), "eps": small(3), "delta": small(40), "H": large(40), "d": large(2)}


@pytest.mark.parametrize(
    ("inequality", "unknown"),
    [
        ("2*H*exp(-2*m*eps^2) <= delta", "m"),
        ("2*H*exp(-2*m*eps^2) < delta", "eps"),
        ("H*(1 - eps)^m <= delta", "m"),
        ("4*(2*e*m/d)^d*exp(-m*eps^2/8) <= delta", "m"),
        ("sqrt((d*(log(2*m/d) + 1) + log(4/delta))/m) <= eps", "m"),
        ("sqrt((d*(log(2*m/d) + 1) + log(4/delta))/m) <= eps", "d"),
        ("sqrt(2*d*log(e*m/d)/m) + sqrt(log(1/delta)/(2*m)) <= eps", "m"),
        ("H*exp(-2*m*eps^2) + exp(-m*eps/4) <= delta", "eps"),
    ],
)
@given(data=st.data())
def test_an_answer_holds_and_one_step_beyond_fails(inequality, unknown, data):
    solution = solved(inequality, unknown)
    values = {symbol: data.draw(VALUES[symbol.name]) for symbol in solution.parameters}
    try:
        answer = solution.example(**{symbol.name: value for symbol, value in values.items()}).answer
    except NoSolutionError:
        assume(unknown == "d")
        assert not oracle.truth(solution.inequality, {**values, solution.unknown: sp.S.One})
        return
    oracle.assert_is_boundary(solution, values, answer)
    for factor in (2, 10, 10**9) if unknown != "d" else ():
        assert oracle.truth(
            solution.inequality, {**values, solution.unknown: oracle.exact(answer.value) * factor}
        )


def random_expression(rng, variable, depth):
    number = sp.Rational(rng.randint(1, 30), rng.choice([1, 1, 2, 3, 10]))
    if depth == 0:
        return rng.choice([variable, variable, variable / 10, number])
    u, v = (random_expression(rng, variable, rng.randrange(depth)) for _ in range(2))
    builders = [
        lambda: u + v,
        lambda: u - v,
        lambda: u * v,
        lambda: u / v,
        lambda: number * u - v,
        lambda: sp.log(u),
        lambda: sp.log(1 + u),
        lambda: sp.exp(-u),
        lambda: 1 - sp.exp(-u),
        lambda: sp.sqrt(u),
        lambda: u ** rng.choice([2, 3, -2, sp.Rational(1, 3)]),
        lambda: sp.Rational(9, 10) ** u,
        lambda: sp.Max(u, v, evaluate=False),
        lambda: sp.Abs(u - number, evaluate=False),
    ]
    try:
        return rng.choice(builders)()
    except ValueError:  # SymPy's Max refuses what is not real
        return u


def is_usable(expr, variable):
    return expr.has(variable) and not expr.has(sp.I, sp.zoo, sp.nan)


def check_jet(seed):
    rng = random.Random(seed)
    expr = random_expression(rng, x, 4)
    low = dy.exactly(rng.randint(1, 64), -4)
    high = (
        dy.INF if seed % 3 == 0 else dy.add(low, dy.exactly(rng.randint(1, 64), rng.randint(-8, 2)), 64, True)
    )
    anchor = low if high == dy.INF or seed % 2 else high
    if not is_usable(expr, x):
        return 0
    try:
        jet = jet_of(expr, {x: slopes.variable((low, high), anchor)}, slopes.Box(64, (low, high), anchor), x)
    except Undefined:
        return 0
    start, end = dy.to_fraction(low, True), dy.to_fraction(high, True) if high != dy.INF else 500
    checked = 0
    for share in (0, 1, 7, 50, 99):
        point = sp.Rational(start + (end - start) * share / sp.Integer(100))
        step = sp.Rational(1, 10**30)
        here, next_door = (oracle.value(expr, {x: p}) for p in (point, point * (1 + step)))
        slope = (next_door - here) * 10**30
        for bounds, true in ((jet.range, here), (jet.slope, slope), (jet.elasticity, slope / here)):
            if bounds and true.is_finite():
                margin = 1e-9 * abs(true) + 1e-20
                assert not true + margin < dy.to_float(bounds[0], False), (seed, expr)
                assert not true - margin > dy.to_float(bounds[1], True), (seed, expr)
                checked += 1
    return checked


def test_jets_contain_the_values_and_slopes():
    assert sum(map(check_jet, range(200))) > 1000


def check_against_enumeration(seed):
    """The least m from which a random inequality holds up to 60."""
    rng = random.Random(seed)
    sides = random_expression(rng, m, 3), random_expression(rng, m, 2)
    if not is_usable(sides[0] - sides[1], m) or any(side.has(sp.I, sp.zoo, sp.nan) for side in sides):
        return False
    try:
        solution = solved(sp.Rel(*sides, rng.choice(["<=", "<"]), evaluate=False), m, "m <= 60")
    except SymboundError:
        return False
    points = [{m: sp.Integer(n)} for n in range(1, 61)]
    defined = [p for p in points if all(oracle.value(side, p).is_finite() for side in sides)]
    if any(oracle.value(solution.inequality.slack, p).contains(0) for p in defined) or len(defined) < 60:
        return False
    failures = [p[m] for p in points if not oracle.truth(solution.inequality, p)]
    if 60 in failures:
        with pytest.raises(NoSolutionError):
            solution.evaluate()
    else:
        assert solution.evaluate() == max(failures, default=0) + 1, (seed, solution)
    return True


def test_random_inequalities_against_enumeration():
    assert sum(map(check_against_enumeration, range(80))) > 30


def check_formula_against_search(seed):
    """On a random inequality the formula and the sweep agree, and Arb confirms the boundary."""
    rng, c = random.Random(seed), sp.Symbol("c")
    unknown = rng.choice([x, x, m, sp.Symbol("eps")])
    left = random_expression(rng, unknown, 3)
    right = rng.choice([c, c, c - 2, c * unknown, c / sp.sqrt(unknown)])
    if not is_usable(left - right, unknown) or left.has(sp.I, sp.zoo, sp.nan):
        return False
    where = "x >= -50" if unknown == x and seed % 2 else ()
    solution = solved(sp.Rel(left, right, rng.choice(["<=", "<", ">=", ">"]), evaluate=False), unknown, where)
    if c not in solution.parameters or solution.expr is None:
        return False
    value = sp.Rational(rng.randint(1, 4000), 997)
    try:
        by_search = without_formula(solution).example(c=value).answer
        answer = solution.example(c=value).answer
    except SymboundError:
        return False
    if not (answer.by_formula and answer.value):
        return False
    assert answer.value == by_search.value or answer.direction != by_search.direction, (seed, solution)
    oracle.assert_is_boundary(solution, {c: value}, answer)
    return True


def test_random_formulas_against_search():
    assert sum(map(check_formula_against_search, range(80))) > 15


@pytest.mark.parametrize("rate", ["1/20", "1/2", "11/10"])
@pytest.mark.parametrize("tail", [Bin, BinInv])
def test_envelopes_contain_the_tails(tail, rate):
    expr = tail(sp.Rational(rate) * m, m, sp.Rational(3, 10))
    stand_in, (share,) = envelope(expr, m)
    for size in map(sp.Integer, (1, 2, 7, 39, 150)):
        low, high = (oracle.value(stand_in, {m: size, share: end}) for end in (sp.S.Zero, sp.S.One))
        true = oracle.value(expr, {m: size})
        assert not true < low
        assert not true > high
