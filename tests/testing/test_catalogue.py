"""Every theorem against true probabilities, and the worst-case ones against enumeration too."""

import math
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest

import symbound as sb
from symbound.classes import from_matrix, learners
from symbound.testing import assert_valid

# These are tight, so a search that stays far below them has lost its power.
TIGHT = {
    *("haussler-power", "haussler", "threshold-power", "compression", "hoeffding-upper", "serfling"),
    *("binomial-tail", "binomial-upper", "binomial-lower", "kl-upper", "chernoff-kl", "mcdiarmid"),
}


@pytest.mark.parametrize("name", sb.catalogue())
def test_theorem_is_valid(name):
    report = assert_valid(sb.theorem(name), examples=700)
    assert report.exact + report.simulated - report.vacuous >= 20
    assert (0.6 if name in TIGHT else 0) <= report.tightness <= 1 + 1e-9


def largest_ruled_out(name, **values):
    return sb.theorem(name).solve("m").evaluate(**values) - 1


def unseen_counts(points, light, size):
    """The chance of each number of unseen points, among so many that share the mass ``light``."""
    chances = {points: Fraction(1)}
    for _ in range(size):
        new = {unseen: chance * light * unseen / points for unseen, chance in chances.items()}
        chances = {u: chances.get(u, 0) - new.get(u, 0) + new.get(u + 1, 0) for u in range(points + 1)}
    return chances


def fair_heads(coins, at_least):
    return Fraction(sum(math.comb(coins, k) for k in range(at_least, coins + 1)), 2**coins)


@pytest.mark.parametrize("name", ["lower-realizable", "lower-combined"])
@pytest.mark.parametrize(("d", "eps"), list(product([2, 5, 17], [Fraction(1, 8), Fraction(1, 40)])))
def test_no_learner_beats_the_realizable_bound(name, d, eps):
    # Against a random target, any learner is wrong on each unseen point with chance 1/2.
    delta = Fraction(1, 100)
    size = largest_ruled_out(name, d=d, eps=eps, delta=delta)

    def failure(points, light):
        too_many = math.floor(eps * points / light) + 1
        return sum(c * fair_heads(u, too_many) for u, c in unseen_counts(points, light, size).items())

    # A deterministic learner can also be shown the target on which it is wrong.
    hidden_point = (1 - eps - Fraction(1, 10**9)) ** size if name == "lower-combined" else 0
    assert max(failure(d - 1, 8 * eps), hidden_point) > delta


@pytest.mark.parametrize(("eps", "delta"), [("1/4", "1/5"), ("2/5", "1/10"), ("1/10", "3/4")])
def test_no_deterministic_learner_beats_the_confidence_bound(eps, delta):
    eps, delta = Fraction(eps), Fraction(delta)
    size, light = largest_ruled_out("lower-confidence", d=2, eps=eps, delta=delta), eps + Fraction(1, 10**9)

    def failure(guess, target):
        samples = product((0, 1), repeat=size)
        wrong = (s for s in samples if (target if any(s) else guess) != target)
        return sum(math.prod(light if x else 1 - light for x in sample) for sample in wrong)

    assert min(max(failure(guess, target) for target in (0, 1)) for guess in (0, 1)) > delta


@pytest.mark.parametrize("d", [2, 3])
def test_no_learner_beats_the_agnostic_bound(d):
    # Each label is a coin of bias ±gap/2. A vote is the best guess; one wrong guess costs gap/d > eps.
    eps, delta = Fraction(1, 65), Fraction(1, 65)
    size, gap = largest_ruled_out("lower-agnostic", d=d, eps=eps, delta=delta), d * eps * Fraction(101, 100)

    def binomial(n, k, p):
        return math.comb(n, k) * p**k * (1 - p) ** (n - k)

    def misled(n):
        return sum(binomial(n, k, (1 + gap) / 2) / (2 if 2 * k == n else 1) for k in range(n // 2 + 1))

    assert size > 10
    assert sum(binomial(size, n, Fraction(1, d)) * misled(n) for n in range(size + 1)) > delta


def test_halving_and_dimension_on_every_class_over_three_points():
    cube = list(product((0, 1), repeat=3))
    for size in range(1, 9):
        tight = {"halving": 0, "vc-log": 0}
        for rows in combinations(cube, size):
            listed = from_matrix(rows)
            runs = (learners.halving(listed, list(enumerate(target))).mistakes for target in rows)
            tight = {
                "halving": max(tight["halving"], *runs),
                "vc-log": max(tight["vc-log"], int(listed.vc_dimension)),
            }
        for name, most in tight.items():
            assert most == math.floor(sb.theorem(name).expr.subs(sb.H, size))


def test_conjunction_mistakes_on_every_order_and_target():
    cube, most = list(product((0, 1), repeat=2)), 0
    for target, order in product(product((0, 1, None), repeat=2), permutations(cube)):
        examples = [(x, all(want in (None, bit) for want, bit in zip(target, x, strict=True))) for x in order]
        most = max(most, learners.conjunction(2, examples).mistakes)
    assert most == sb.theorem("conjunction-mistakes").expr.subs("n", 2)
