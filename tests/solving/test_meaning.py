"""What an answer means, where the inequality is not simply monotone; and what raw SymPy gets wrong."""

import math
from fractions import Fraction

import pytest
import sympy as sp
from flint import arb, ctx

from symbound import NoSolutionError, Real, UndecidedError, d, delta, eps, m
from symbound.solving import solve
from tests.solving import oracle

HOEFFDING = "2*H*exp(-2*m*eps^2) <= delta"
VC = "4*(2*e*m/d)^d*exp(-m*eps^2/8) <= delta"
VAPNIK = "sqrt((d*(log(2*m/d) + 1) + log(4/delta))/m) <= eps"


@pytest.mark.parametrize(
    ("inequality", "values", "expected"),
    [
        (VC, {"d": 10, "eps": 0.1, "delta": 0.05}, 89880),
        ("m >= 8/eps^2*log(4*(2*e*m/d)^d/delta)", {"d": 10, "eps": 0.1, "delta": 0.05}, 89880),
        ("m >= K*log(m)", {"K": 100}, 648),
        ("m >= 100*log(m)", {}, 648),
        (HOEFFDING, {"H": 1000, "delta": 0.05, "eps": "1e-5"}, 52983173666),
        (HOEFFDING, {"H": 1000, "delta": 0.05, "eps": "1e-12"}, 5298317366548036677453216),
        ("2000*exp(-m/5000) <= 1/20", {}, 52984),
        ("2*exp(-m/200) <= 1/20", {}, 738),
        ("2*exp(-m/200) <= 1e-30", {}, 13955),
        ("2^m >= H", {"H": 2**31 + 1}, 32),
        ("2^m >= H", {"H": 2**129}, 129),
        ("2^m > H", {"H": 2**129}, 130),
        ("(1/2)^m <= 2^-29", {}, 29),
        ("(1 - 0.2)^m <= 0.64", {}, 2),
        ("(1 - 0.2)^m < 0.64", {}, 3),
        ("(1 - eps)^m <= 1/20", {"eps": "1e-30"}, 2995732273553990993435223576142),
        ("m >= (1 - exp(-10^-200))*10^200", {}, 1),
        ("m >= 10^9*log(2) + log(20)", {}, 693147184),
        ("2^(2^100)*exp(-m) <= 1", {}, 878668439483319573618263538049),
        ("(1/2)^m + (1/4)^m <= 5/16", {}, 2),
        ("(1/2)^m + (1/3)^m <= 13/36", {}, 2),
        ("(1/2)^m + (1/3)^m < 13/36", {}, 3),
        ("Bin(floor(m/20), m, 0.1) <= 0.05", {}, 103),
        ("Bin(floor(m/10), m, 0.15) <= 0.05", {}, 142),
        ("BinInv(floor(m/20), m, 0.05) <= 0.1", {}, 103),
        ("2*Phi(2*m, d)*2^(-eps*m/2) <= delta", {"d": 3, "eps": 0.1, "delta": 0.05}, 680),
        ("m >= 2*log(m)", {}, 1),
        ("(m - 5/4)*(m - 7/4) >= 0", {}, 1),
        ("(m - 1000)^2 + exp(-m) >= 1", {}, 1001),
    ],
)
def test_sample_size(inequality, values, expected):
    assert solve(inequality, m).evaluate(**values) == expected


@pytest.mark.parametrize(
    ("inequality", "unknown", "where", "expected"),
    [
        ("2000*exp(-20000*eps^2) <= 1/20", "eps", (), "0.0230181"),
        ("1000*(1 - eps)^200 <= 1/20", "eps", (), "0.0483115"),
        ("x*log(x) - x <= -1/4", "x", (), "2.45511"),
        ("x*log(x) - x <= -1/4", "x", "0 < x < 1", "0.0677024"),
        ("kl(1/10, p) <= 1/100", "p", (), "0.147675"),
        ("kl(1/10, p) <= 1/100", "p", "0 < p <= 1/10", "0.0629107"),
        ("kl(1/10, p) <= 1", "p", (), "0.763628"),
        ("kl(0, p) <= 1", "p", (), "0.632120"),
        ("0.1*log(0.1/p) + 0.9*log(0.9/(1 - p)) <= 1/100", "p", (), "0.147675"),
        ("2*exp(-2*10^60*eps^2) <= 1/20", "eps", (), "1.35811e-30"),
        ("2*eps >= 1", "eps", (), "0.5"),
        ("2*eps > 1", "eps", (), "0.500001"),
        ("eps + eps^5 >= 17/32", "eps", (), "0.5"),
        ("eps + eps^5 > 17/32", "eps", (), "0.500001"),
        ("exp(x) + x >= 0", "x", "x < 5", "-0.567143"),
        ("x^3 >= -8", "x", "x < 5", "-2"),
        ("sqrt(x) >= 0", "x", "x > -5", "0"),
        ("eps >= 1/100", "eps", "eps >= 1/10", "0.1"),
        ("eps*(1 - eps) >= 3/16", "eps", (), "0.25"),
        ("log(1 + x) + sqrt(1 + x) <= 1 + 2*x", "x", "x > -1/2", "0"),
        ("ceiling(1/x) <= 10", "x", (), "0.1"),
    ],
)
def test_real_answer(inequality, unknown, where, expected):
    solution = solve(inequality, unknown, where)
    assert str(solution.evaluate(digits=6)) == expected
    oracle.assert_is_boundary(solution, {}, solution.example().answer)


def test_rounding_is_to_the_safe_side():
    radius = solve("2*exp(-2*m*eps^2) <= delta", eps).evaluate(digits=3, m=1000, delta=0.05)
    assert str(radius) == "0.0430"
    assert radius.enclosure.lower < sp.sqrt(sp.log(40) / 2000) < radius.enclosure.upper


def test_powers_of_two_and_their_neighbours():
    size, depth = solve("m >= log2(H)", m), solve("d <= log2(H)", d)
    for k in range(31, 130, 2):
        assert [size.evaluate(H=2**k + offset) for offset in (0, 1)] == [k, k + 1]
        assert [depth.evaluate(H=2**k - offset) for offset in (0, 1)] == [k, k - 1]


def test_at_and_beside_the_branch_point_of_lambert():
    assert solve("m >= K*log(m)", m).evaluate(K="e") == 1
    solution = solve("x >= K*log(x)", "x")
    answer = solution.evaluate(digits=30, K="e + 1e-40")
    assert 1e-20 < oracle.value(oracle.exact(answer) - sp.E, {}) < 1e-19


def test_long_answers_are_exact():
    size = solve("2*exp(-2*m*eps^2) <= delta", m).evaluate(eps="1e-60", delta=0.05)
    assert (len(str(size)), size % 10**6) == (121, 810051)
    with ctx.workprec(1000):
        assert solve("m >= pi*10^200", m).evaluate() == (arb.pi() * 10**200).ceil().unique_fmpz()


def test_ten_thousand_digits():
    radius = solve(HOEFFDING, eps).evaluate(digits=10_000, H=729, m=1000, delta=0.05)
    with ctx.workprec(34_000):
        assert 0 < arb(str(radius)) - (arb(29160).log() / 2000).sqrt() < arb(10) ** -10_001


def test_h_and_d_are_the_greatest_whole_numbers():
    assert solve(HOEFFDING, "H").evaluate(m=515, eps=0.1, delta=0.05) == 743
    assert solve("2^m >= H", "H").evaluate(m=31) == 2**31
    assert solve("2^m > H", "H").evaluate(m=31) == 2**31 - 1
    assert solve(VC, d).evaluate(m=89880, eps=0.1, delta=0.05) == 10
    assert solve(VC, d).evaluate(m=89879, eps=0.1, delta=0.05) == 9


def test_a_class_size_too_long_to_write_is_rounded_down():
    size = solve(HOEFFDING, "H").evaluate(digits=5, m=10**9, eps=0.1, delta=0.05)
    assert isinstance(size, Real)
    with ctx.workprec(200):
        assert 0 < 1 - arb(str(size)) / (arb(2 * 10**7).exp() / 40) < 1e-4


def test_the_false_small_radius_at_large_d_is_not_an_answer():
    assert oracle.truth(
        solve(VAPNIK, d).inequality, {m: 100 * sp.S.One, d: sp.S(545), delta: sp.S(1) / 20, eps: sp.S(1) / 5}
    )
    with pytest.raises(NoSolutionError, match="no greatest d"):
        solve(VAPNIK, d).evaluate(m=100, eps=0.2, delta=0.05)


def test_conditions_on_the_unknown_bind():
    assert solve("exp(-m) <= delta", m, where="2*m >= d").evaluate(delta=0.05, d=101) == 51
    serfling = solve("exp(-2*m*eps^2/(1 - (m - 1)/N)) <= delta", m, where="m <= N")
    assert serfling.evaluate(eps=0.1, delta=0.05, N=100) == 61
    with pytest.raises(NoSolutionError, match="fails for every m"):
        serfling.evaluate(eps=0.001, delta=0.05, N=100)
    with pytest.raises(NoSolutionError, match="no m meets"):
        serfling.evaluate(eps=0.1, delta=0.05, N=0.5)


def test_vacuous_values_are_returned_and_flagged():
    solution = solve("delta >= 4*(2*m + 1)*exp(-m*eps^2/8)", delta)
    assert math.floor(solution.evaluate(m=100, eps=0.1)) == 709
    assert solution.evaluate(m=100, eps=0.1).vacuous
    assert not solution.evaluate(m=100_000, eps=0.1).vacuous
    assert "vacuous" in solution.example(m=100, eps=0.1).text()
    assert not solve("x >= 2", "x").evaluate().vacuous


def test_a_stated_limit_on_delta_binds():
    with pytest.raises(NoSolutionError):
        solve("delta >= 2", delta, where="delta < 1").evaluate()


@pytest.mark.parametrize("inequality", ["exp(m*eps) <= 1/20", "1/m + 2*eps <= eps", "exp(-m*eps) <= 0"])
def test_no_solution(inequality):
    with pytest.raises(NoSolutionError, match="fails for every m"):
        solve(inequality, m).evaluate(eps=0.1)


def test_an_inequality_that_holds_only_for_small_samples_gives_no_sample_size():
    solution = solve("m*eps <= 5", m)
    assert (solution.direction, solution.expr) == ("<=", 5 / eps)
    with pytest.raises(NoSolutionError, match="above 50"):
        solution.evaluate(eps=0.1)


def test_always_holding_is_named():
    example = solve("exp(-m*eps) <= 2", m).example(eps=0.1)
    assert (example.answer.value, example.answer.always) == (1, True)
    assert "holds for every m" in example.text()
    assert solve("exp(-eps) <= 2", eps).evaluate() == 0
    with pytest.raises(NoSolutionError, match="holds for every"):
        solve("1 - 1/H <= 2", "H").evaluate()


def test_a_late_failure_is_found():
    late = "1/m + exp(-(log(m) - 60)^2) <= 1/2"
    size = solve(late, m).evaluate()
    assert size > 10**26
    assert [oracle.truth(solve(late, m).inequality, {m: sp.Integer(size + k)}) for k in (-1, 0)] == [
        False,
        True,
    ]


def test_a_union_of_many_tails():
    tails = sp.Add(*(sp.exp(-m * eps**2 / k) for k in range(1, 301)))
    solution = solve(tails <= delta, m)
    answer = solution.example(eps=0.1, delta=0.05).answer
    oracle.assert_is_boundary(solution, {eps: sp.Rational(1, 10), delta: sp.Rational(1, 20)}, answer)


def test_a_count_in_a_tail_is_whole():
    assert solve("Bin(3, n, 0.1) <= 0.05", "n").evaluate() == 76


def test_what_cannot_be_established_is_not_guessed():
    with pytest.raises(UndecidedError):
        solve("sqrt(m) - floor(sqrt(m)) >= 1/m^2", m).evaluate()


def test_other_whole_names_follow_their_direction():
    assert solve("3^n <= H", "n", integers="n").evaluate(H=729) == 6
    assert solve("2*exp(-n/200) <= 1/20", "n", integers="n").evaluate() == 738
    assert solve("3*k + 7 <= 0", "k", where="k <= 100", integers="k").evaluate() == -3
    assert solve("3*k <= 1", "k").evaluate(digits=3) == Fraction(333, 1000)


@pytest.mark.parametrize(
    ("inequality", "unknown"),
    [
        ("(0.1 + eps)*log((0.1 + eps)/0.1) + (0.9 - eps)*log((0.9 - eps)/0.9) >= log(20)/1000", "eps"),
        ("-p*log(p) - (1 - p)*log(1 - p) >= 0.3", "p"),
        ("p*log(1/p) + (1 - p)*log(1/(1 - p)) >= 0.3", "p"),
        ("q*log(q/0.2) + (1 - q)*log((1 - q)/0.8) <= 0.01", "q"),
        ("(1 - 1/m)^m >= 0.36", "m"),
    ],
)
def test_zero_times_infinity_at_the_end_of_the_range(inequality, unknown):
    solution = solve(inequality, unknown)
    oracle.assert_is_boundary(solution, {}, solution.example().answer)


def test_a_sweep_passes_a_pole_under_a_root():
    solution = solve("sqrt(log(m/0.05)/(m - 1)) + 1/m <= 2", m)
    assert solution.evaluate() == 3
