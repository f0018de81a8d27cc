"""Definitions, followed to the letter on tuples of labels."""

from functools import cache
from itertools import combinations, product


def cube(n):
    return list(product((0, 1), repeat=n))


def projected(rows, places):
    return {tuple(row[place] for place in places) for row in rows}


def growth(rows, m):
    width = len(next(iter(rows)))
    return max(len(projected(rows, places)) for places in combinations(range(width), min(m, width)))


def vc_dimension(rows):
    width, size = len(next(iter(rows))), 1
    while any(len(projected(rows, places)) == 2**size for places in combinations(range(width), size)):
        size += 1
    return size - 1


def _cuts(rows):
    for place in range(len(next(iter(rows)))):
        ones = frozenset(row for row in rows if row[place])
        if ones and ones != rows:
            yield ones, rows - ones


@cache
def littlestone(rows):
    return max((1 + min(map(littlestone, cut)) for cut in _cuts(rows)), default=0)


@cache
def queries(rows):
    return min((1 + max(map(queries, cut)) for cut in _cuts(rows)), default=0)


def teaching(rows, target):
    width = len(target)
    subsets = (places for size in range(width + 1) for places in combinations(range(width), size))
    rivals = set(rows) - {target}
    return next(
        len(places) for places in subsets if not projected([target], places) & projected(rivals, places)
    )


def conjunctions(points, values):
    specs = product(*([None, *range(count)] for count in values))
    return {
        tuple(int(all(s in (None, x) for s, x in zip(spec, p, strict=True))) for p in points)
        for spec in specs
    }


def dnf(n, k):
    terms = conjunctions(cube(n), [2] * n)
    return {tuple(map(max, zip(*chosen, strict=True))) for chosen in product(terms, repeat=k)}


def trees(n, two_variables):
    return {
        tuple(leaves[2 * x[root] + x[(left, right)[x[root]]]] for x in cube(n))
        for root, left, right in product(range(n), repeat=3)
        if not two_variables or len({root, left, right}) <= 2
        for leaves in cube(4)
    }


def decision_lists(n, k):
    tests = [test for test in conjunctions(cube(n), [2] * n) if sum(test) * 2**k >= 2**n]
    found, newest = set(), {(0,) * 2**n, (1,) * 2**n}
    while newest:
        found |= newest
        longer = product(tests, (0, 1), newest)
        newest = {
            tuple(b if t else r for t, r in zip(test, rest, strict=True)) for test, b, rest in longer
        } - found
    return found
