"""Finite classes against the direct methods, each of which is given integer masks and stops when it can."""

from itertools import combinations, islice, product
from math import comb

import numpy as np
from scipy.optimize import linprog

from symbound import classes
from tests.benchmarks.harness import best_time, faster

# The peer would take hours on the largest case, so it is timed on this many subsets and scaled.
SAMPLE = 20_000


def first_shattered(rows, points, size, limit=None):
    for subset in islice(combinations([1 << point for point in range(points)], size), limit):
        mask = sum(subset)
        if len({row & mask for row in rows}) == 1 << size:
            return subset
    return None


def time_by_subsets(matrix, dimension):
    rows, points = list(set(classes.from_matrix(matrix).rows)), matrix.shape[1]
    finding = best_time(
        lambda: [first_shattered(rows, points, k, SAMPLE) for k in range(1, dimension + 1)], 1
    )
    subsets = comb(points, dimension + 1)
    refuting = best_time(lambda: first_shattered(rows, points, dimension + 1, SAMPLE), 2)
    return finding + refuting * max(1, subsets / SAMPLE)


def matrices():
    generator = np.random.default_rng(0)
    yield "random", generator.random((1000, 40)) < 0.5
    yield "sparse", generator.random((1000, 40)) < 0.1
    plane = np.c_[generator.normal(size=(40, 2)), np.ones(40)]
    yield "half-planes", generator.normal(size=(1000, 3)) @ plane.T > 0
    yield "intervals", classes.intervals().on(range(40)).matrix[np.arange(1000) % 821]
    terms = classes.conjunctions(8).on(generator.integers(0, 2, (40, 8))).matrix
    yield "conjunctions", terms[generator.integers(0, len(terms), 1000)]


def separable_labellings(points):
    lifted = np.c_[points, np.ones(len(points))]
    signs = (np.array(labels)[:, None] for labels in product((-1, 1), repeat=len(points)))
    zero, ones = np.zeros(lifted.shape[1]), np.ones(len(points))
    return sum(linprog(zero, -sign * lifted, -ones, bounds=(None, None)).success for sign in signs)


def rademacher_by_products(matrix):
    points = matrix.shape[1]
    signs = (np.arange(1 << points)[:, None] >> np.arange(points) & 1).astype(np.float32) * 2 - 1
    return (signs @ (2 * matrix.T - 1).astype(np.float32)).max(axis=1).mean() / points


def results():
    for name, matrix in matrices():
        dimension = int(classes.from_matrix(matrix).vc_dimension)
        ours = best_time(
            lambda matrix=matrix: classes.from_matrix(matrix).vc_dimension, 2 if dimension > 6 else 7
        )
        job = f"VC dimension, 1,000 x 40, {name} (d = {dimension})"
        yield faster(job, "all subsets by size", ours, time_by_subsets(matrix, dimension), 20)

    points = np.random.default_rng(0).normal(size=(9, 2)).round(3)
    ours = best_time(lambda: classes.halfspaces(2).on(points))
    theirs = best_time(lambda: separable_labellings(points), 1)
    yield faster("Half-planes on 9 points", "SciPy's linprog on each labelling", ours, theirs, 2)

    matrix = np.random.default_rng(0).integers(0, 2, (1000, 16))
    ours = best_time(lambda: classes.from_matrix(matrix).rademacher())
    theirs = best_time(lambda: rademacher_by_products(matrix), 2)
    yield faster("Exact Rademacher complexity, 1,000 x 16", "NumPy product with all signs", ours, theirs, 2)
