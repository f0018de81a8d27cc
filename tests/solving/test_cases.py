"""Recorded answers, and every theorem's inequality solved for each of its parameters."""

from dataclasses import replace
from decimal import Decimal
from functools import cache

import pytest
import sympy as sp
from flint import arb, ctx

from symbound.parsing import as_relations
from symbound.solving import Solution, solve
from tests.conftest import cases
from tests.solving.oracle import assert_is_boundary, exact
from tests.solving.theorem_rows import ROWS, values_of

solved = cache(solve)


def without_formula(solution):
    return Solution(replace(solution.problem, chain=None))


def assert_rounds_up(answer, recorded, digits):
    with ctx.workprec(1000):
        excess = arb(str(answer)) / arb(recorded) - 1
        recorded_digits = len(Decimal(recorded.partition("e")[0]).as_tuple().digits)
        assert -(arb(10) ** (1 - recorded_digits)) < excess < arb(10) ** (1 - digits)


@pytest.mark.parametrize("row", cases("solve") + cases("published"), ids=lambda row: row["id"])
def test_recorded_answer_by_formula_and_by_search(row):
    solution = solved(row["inequality"], row["unknown"])
    assert solution.expr is not None or not row.get("closed_form")
    for solver, digits in ((solution, 50 if "closed_form" in row else 18), (without_formula(solution), 15)):
        answer = solver.evaluate(digits=digits, **row["values"])
        if row["unknown"] == "m":
            assert type(answer) is int
            assert answer == int(row["answer"])
        else:
            assert_rounds_up(answer, row["answer"], digits)


@pytest.mark.parametrize("name", ROWS)
def test_each_parameter_is_at_the_boundary_that_arb_finds(name):
    inequality, where, integers, _ = ROWS[name]
    for unknown in sorted(as_relations(inequality)[0].free_symbols, key=str):
        solution = solve(inequality, unknown, where or (), integers or ())
        values = {parameter.name: values_of(name)[parameter.name] for parameter in solution.parameters}
        if (name, unknown.name) == ("wilson", "m"):  # a larger sample only narrows the interval
            assert solution.direction == "<="
            continue
        answer = solution.example(**values).answer
        assert_is_boundary(solution, {sp.Symbol(key): exact(value) for key, value in values.items()}, answer)
        assert without_formula(solution).evaluate(**values) == answer.value, unknown
