import pytest

from symbound import check
from tests.conftest import cases
from tests.inequalities import oracle
from tests.inequalities.claims import BATCHES, OPEN, SLOW, every_claim


def false_ones(rows):
    return [row for row in rows if not row["true"] and row["id"] not in SLOW]


def verdict_on(row):
    return check(row["claim"], row["where"], row["integers"])


@pytest.mark.parametrize("batch", BATCHES)
def test_true_claims_are_proved(batch):
    rows = [row for row in cases(batch) if row["true"] and row["id"] not in OPEN]
    assert [row["id"] for row in rows if verdict_on(row).status != "proved"] == []


@pytest.mark.parametrize("batch", BATCHES)
def test_false_claims_are_refuted_at_points_that_arb_confirms(batch):
    for row in false_ones(cases(batch)):
        verdict = verdict_on(row)
        assert verdict.status == "refuted", row["id"]
        point = {name: str(value) for name, value in verdict.counterexample.items()}
        claim, *conditions = (oracle.truth(text, point, 3000) for text in (row["claim"], *row["where"]))
        assert claim is False or (claim is None and "both sides are" in verdict.reason), row["id"]
        assert set(conditions) <= {True, None}, row["id"]
        assert all(verdict.counterexample[name].is_integer for name in row["integers"]), row["id"]


def test_most_counterexamples_are_short():
    points = [verdict_on(row).counterexample for row in false_ones(every_claim())]
    short = [point for point in points if all(len(str(value)) <= 9 for value in point.values())]
    assert len(short) > 0.85 * len(points)
