"""Concrete distributions, losses and classes, in which an event has a probability that can be computed."""

from symbound.testing.models.cubes import Cells, Scatter
from symbound.testing.models.large import Independent, Shattered
from symbound.testing.models.model import Design, Model, Unfit
from symbound.testing.models.runs import Run
from symbound.testing.models.tables import Table
from symbound.testing.problem import Problem

__all__ = ["Design", "Model", "Unfit", "families"]


def families(problem: Problem) -> list[type[Model]]:
    """The kinds of model that are worth trying."""
    return [kind for kind in (Table, Independent, Shattered, Cells, Scatter, Run) if kind.suits(problem)]
