from itertools import permutations, product

import numpy as np
import pytest

from symbound import classes
from symbound.classes import learners
from symbound.errors import InputError, NoSolutionError
from tests.classes import oracles
from tests.classes.oracles import cube


def fits(learn, points, labels):
    try:
        hypothesis = learn(list(zip(points, labels, strict=True)))
    except NoSolutionError:
        return False
    assert tuple(map(hypothesis, points)) == labels
    return True


@pytest.mark.parametrize(
    ("learn", "points", "realisable"),
    [
        (
            learners.consistent_threshold,
            [3, 0.5, 2, 2],
            {(0, 0, 0, 0), (1, 0, 0, 0), (1, 0, 1, 1), (1, 1, 1, 1)},
        ),
        (lambda s: learners.conjunction(3, s), cube(3), oracles.conjunctions(cube(3), [2] * 3) | {(0,) * 8}),
        (lambda s: learners.decision_list(1, s), cube(3), oracles.decision_lists(3, 1)),
        (lambda s: learners.decision_list(2, s), cube(3), oracles.decision_lists(3, 2)),
        (lambda s: learners.halving(classes.dnf(2, 1).listed(), s), cube(2), oracles.dnf(2, 1)),
    ],
)
def test_a_learner_is_consistent_exactly_when_it_can_be(learn, points, realisable):
    assert {labels for labels in cube(len(points)) if fits(learn, points, labels)} == realisable


def lessons(hypotheses, length):
    for target in hypotheses:
        yield from permutations(zip(hypotheses.points, target, strict=True), length)


@pytest.mark.parametrize("n", [1, 2])
def test_the_conjunction_learner_attains_its_mistake_bound(n):
    hypotheses = classes.conjunctions(n, empty=True).listed()
    assert max(learners.conjunction(n, lesson).mistakes for lesson in lessons(hypotheses, 2**n)) == n + 1


@pytest.mark.parametrize("seed", range(5))
def test_halving_lies_between_littlestone_and_the_logarithm(seed):
    hypotheses = classes.from_matrix(np.random.default_rng(seed).integers(0, 2, (7, 4)))
    worst = max(learners.halving(hypotheses, lesson).mistakes for lesson in lessons(hypotheses, 4))
    assert hypotheses.littlestone_dimension() <= worst <= 2


def test_erm_minimises_the_training_error():
    hypotheses, points = classes.intervals().on(range(4)), [0, 1, 1, 2, 3, 3]
    for labels in product((-1, 1), repeat=6):
        examples = list(zip(points, labels, strict=True))
        best = learners.erm(hypotheses, examples)
        assert best.errors == min(sum(row[x] != (y > 0) for x, y in examples) for row in hypotheses)
        assert best.errors == sum(best(x) != (y > 0) for x, y in examples)


def test_no_examples():
    assert learners.consistent_threshold([])(0) == 1
    assert learners.conjunction(2, [])("11") == learners.decision_list(1, [])("11") == 0
    assert learners.erm(classes.rays().on([1]), []).errors == 0


def test_bad_examples():
    with pytest.raises(InputError, match="pair"):
        learners.consistent_threshold([1, 2])
    with pytest.raises(InputError, match="finite class"):
        learners.erm(classes.rays(), [])
    with pytest.raises(InputError, match="not among the points"):
        learners.halving(classes.rays().on([1, 2]), [(3, 1)])
