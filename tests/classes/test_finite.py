import pickle
from fractions import Fraction
from math import comb

import numpy as np
import pytest

from symbound import classes
from symbound.classes import from_matrix
from symbound.errors import InputError, UndecidedError
from tests.classes import oracles


def random_matrix(seed, most_rows=24, most_points=7):
    generator = np.random.default_rng(seed)
    shape = generator.integers(1, most_rows + 1), generator.integers(1, most_points + 1)
    return (generator.random(shape) < generator.choice([0.15, 0.3, 0.5])).astype(int)


@pytest.mark.parametrize("seed", range(60))
def test_figures_match_their_definitions(seed):
    matrix = random_matrix(seed)
    hypotheses, rows, width = from_matrix(matrix), frozenset(map(tuple, matrix.tolist())), matrix.shape[1]
    assert [hypotheses.growth(m) for m in range(width + 2)] == [
        oracles.growth(rows, m) for m in range(width + 2)
    ]
    assert hypotheses.vc_dimension == oracles.vc_dimension(rows)
    assert hypotheses.littlestone_dimension() == oracles.littlestone(rows)
    assert hypotheses.membership_queries() == oracles.queries(rows)
    assert hypotheses.teaching_dimension() == max(oracles.teaching(rows, row) for row in rows)
    lesson = hypotheses.teaching_set(0)
    assert len(lesson) == oracles.teaching(rows, tuple(matrix[0]))
    assert hypotheses.version_space(lesson) == tuple(np.flatnonzero((matrix == matrix[0]).all(axis=1)))
    correlations = (2 * np.array(oracles.cube(width)) - 1) @ (2 * matrix.T - 1)
    complexity = hypotheses.rademacher()
    assert complexity.upper == Fraction(int(correlations.max(axis=1).sum()), width * 2**width)
    assert (complexity.exact, complexity.delta) == (True, 0)
    verdict = hypotheses.shatters()
    assert len(rows) == 2**width if verdict else verdict.missing not in rows


@pytest.mark.parametrize("seed", range(25))
def test_vc_dimension_past_one_word_and_the_tracked_cells(seed):
    matrix = random_matrix(seed, most_rows=400, most_points=11)
    witness = from_matrix(matrix).largest_shattered()
    assert len(witness) == oracles.vc_dimension(matrix.tolist())
    assert len(oracles.projected(matrix.tolist(), witness)) == 2 ** len(witness)


def test_a_planted_set_is_found_among_many():
    matrix = (np.random.default_rng(1).random((300, 30)) < 0.5).astype(int)
    planted = [3, 8, 14, 15, 21, 25, 28, 29]
    matrix[:256, planted] = oracles.cube(8)
    assert from_matrix(matrix).largest_shattered() == tuple(planted)


def test_structured_classes_at_scale():
    intervals = classes.intervals().on(range(40))
    assert (intervals.vc_dimension, intervals.growth(10)) == (2, 56)
    thresholds = classes.thresholds().on(range(127))
    assert (thresholds.littlestone_dimension(), thresholds.membership_queries()) == (7, 7)
    assert thresholds.teaching_dimension() == 2
    singletons = from_matrix(np.eye(301, 300))
    assert (singletons.membership_queries(), singletons.teaching_dimension()) == (300, 300)


def test_sampled_complexity_pays_for_its_confidence():
    # For the two constant hypotheses, the complexity is E|sum of signs|/m.
    true = Fraction(sum(comb(70, k) * abs(70 - 2 * k) for k in range(71)), 70 * 2**70)
    constants = from_matrix([[0] * 70, [1] * 70])
    estimate = constants.rademacher(delta=0.01)
    assert (estimate.exact, estimate.delta) == (False, Fraction(1, 100))
    assert true < estimate.upper < true + Fraction(1, 200)
    assert float(estimate.upper - estimate.value) >= np.sqrt(2 * np.log(100) / (70 * estimate.draws))
    assert estimate == constants.rademacher(delta="1%") != constants.rademacher(delta=0.01, seed=1)
    assert "McDiarmid" in estimate.text()
    assert sum(constants.rademacher(delta=0.2, draws=2, seed=seed).upper < true for seed in range(50)) <= 10


def test_codings_agree():
    matrix = np.array([[0, 1, 1], [1, 0, 1]])
    for coded in (matrix.tolist(), matrix.astype(bool), 2.0 * matrix - 1, (row for row in matrix)):
        assert from_matrix(coded) == from_matrix(matrix)
    assert from_matrix(matrix) == pickle.loads(pickle.dumps(from_matrix(matrix)))


def test_repeated_rows_still_count_towards_the_size():
    hypotheses = from_matrix([[0, 1], [0, 1], [1, 1]], points=["a", "b"])
    assert (hypotheses.size, hypotheses.is_exact("size"), hypotheses.growth(2)) == (3, False, 2)
    assert hypotheses.version_space({"a": 0}) == (0, 1)
    assert "no hypothesis labels it 0" in hypotheses.shatters(["b"]).text()


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([[0, 1], [1]], "differ in length"),
        ([[0, 2]], "one is 2"),
        ([[0.5, 1]], "one is 0.5"),
        ([[np.nan, 1]], "one is nan"),
        ([[None, 1]], "one is None"),
        ([["yes", "no"]], "one is 'yes'"),
        ([[0, -1, 1]], "both 0 and -1"),
        ([0, 1], "must be a matrix"),
        ("0101", "must be a matrix"),
        ([[]], "empty"),
    ],
)
def test_bad_matrices(predictions, message):
    with pytest.raises(InputError, match=message):
        from_matrix(predictions)


@pytest.mark.parametrize(
    "method",
    ["largest_shattered", "littlestone_dimension", "teaching_dimension", "membership_queries", "rademacher"],
)
def test_the_budget_stops_a_search(method):
    hypotheses = from_matrix(np.random.default_rng(0).integers(0, 2, (500, 30)))
    with pytest.raises(UndecidedError, match="budget of 10,000 steps"):
        getattr(hypotheses, method)(budget=10_000)


@pytest.mark.parametrize("family", [classes.conjunctions(30), classes.decision_lists(30, 1)])
def test_a_hopeless_listing_is_refused_on_a_small_budget(family):
    points = np.random.default_rng(0).integers(0, 2, (200, 30))
    with pytest.raises(InputError, match="may be more than"):
        family.on(points, budget=10**9)


def test_a_hopeless_search_is_given_up_early_with_what_is_known():
    hypotheses = from_matrix(np.random.default_rng(0).integers(0, 2, (1000, 400)))
    with pytest.raises(UndecidedError, match="between 8 and 9"):
        hypotheses.largest_shattered()


def test_progress_goes_to_stderr_when_asked_for(capsys):
    classes.intervals().on(range(9)).largest_shattered()
    assert capsys.readouterr() == ("", "")
    classes.intervals().on(range(9)).largest_shattered(progress=True)
    out, err = capsys.readouterr()
    assert not out
    assert "Finding the VC dimension" in err
