"""How many mistakes, queries or chosen examples it takes to pin down a member of a finite class.

Hypotheses are distinct. A row is the set of points that a hypothesis labels 1; a column is the set of
hypotheses that label a point 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import count
from operator import or_

from symbound.classes import bits
from symbound.classes.work import INTERPRETED, Work
from symbound.errors import UndecidedError

_DEEPEST = 150
_REMEMBERED = 1 << 19


def _splits(columns: Sequence[int], among: int, work: Work) -> list[int]:
    work.spend(INTERPRETED * (10 + len(columns) * (4 + among.bit_length() // 500)))
    return bits.splits(columns, among)


def _check_depth(depth: int, work: Work) -> None:
    if depth > _DEEPEST:
        raise UndecidedError(f"finding {work.task} needs a search over {_DEEPEST} deep; use fewer points")


def littlestone_dimension(columns: Sequence[int], hypotheses: int, work: Work) -> int:
    """The depth of the deepest complete mistake tree."""

    @lru_cache(_REMEMBERED)
    def has_tree(among: int, depth: int) -> bool:
        if depth == 1:
            return among.bit_count() > 1
        return any(
            has_tree(side, depth - 1) and has_tree(among ^ side, depth - 1)
            for side in _splits(columns, among, work)
            if side.bit_count() >= 1 << (depth - 1)
        )

    most = hypotheses.bit_length() - 1
    for depth in range(most):
        work.known = f"it is between {depth} and {most}"
        if not has_tree(bits.full(hypotheses), depth + 1):
            return depth
    return most


def membership_queries(rows: Sequence[int], columns: Sequence[int], work: Work) -> int:
    """The depth of the shallowest tree of queries that identifies every hypothesis."""

    @lru_cache(_REMEMBERED)
    def identifiable(among: int, queries: int) -> bool:
        size = among.bit_count()
        if size - 1 <= queries or size > 1 << queries:
            return size - 1 <= queries
        sides = _splits(columns, among, work)
        if len(sides) <= queries:
            return True
        # An adversary who answers with the present majority loses no more than the smaller sides.
        if sum(side.bit_count() for side in sides[:queries]) < size - 1:
            return False
        _check_depth(queries, work)
        for side in sides:
            if size - side.bit_count() > 1 << (queries - 1):
                break
            if identifiable(among ^ side, queries - 1) and identifiable(side, queries - 1):
                return True
        return False

    # To be sure of a target, the learner must ask at each point where one rival differs from it alone.
    work.spend(INTERPRETED * 2 * len(rows) * len(columns))
    present, points = set(rows), [1 << point for point in range(len(columns))]
    forced = max(sum(row ^ point in present for point in points) for row in rows)
    queries = max(forced, (len(rows) - 1).bit_length())
    while not identifiable(bits.full(len(rows)), queries):
        queries += 1
        work.known = f"it is at least {queries}"
    return queries


def teaching_set(rows: Sequence[int], target: int, work: Work, enough: int = 0) -> int:
    """A smallest set of points on which no other row agrees with the target, or any of size ``enough``."""
    work.spend(INTERPRETED * 4 * len(rows))
    differences = [row ^ target for row in rows if row != target]
    forced = sum(difference for difference in differences if difference.bit_count() == 1)
    rivals = [difference for difference in differences if not difference & forced]
    sizes = count(max(0, enough - forced.bit_count()))
    return forced | next(found for size in sizes if (found := _hit(rivals, size, work)) is not None)


def teaching_dimension(rows: Sequence[int], work: Work) -> int:
    work.expect(INTERPRETED * 4 * len(rows) ** 2)
    largest, points = 0, reduce(or_, (row ^ rows[0] for row in rows)).bit_count()
    for target in rows:
        if largest == points:
            break
        largest = max(largest, teaching_set(rows, target, work, largest).bit_count())
        work.known = f"it is at least {largest}"
    return largest


def _hit(sets: list[int], size: int, work: Work) -> int | None:
    """At most ``size`` points that meet every set, if there are such."""
    if not sets or not size:
        return None if sets else 0
    _check_depth(size, work)
    work.spend(INTERPRETED * (10 + len(sets)))
    if size == 1:
        common = sets[0]
        for other in sets:
            if not (common := common & other):
                return None
        return common & -common
    options = [1 << point for point in bits.members(min(sets, key=int.bit_count))]
    work.spend(INTERPRETED * 2 * len(sets) * len(options))
    branches = [(point, [other for other in sets if not other & point]) for point in options]
    tried = 0
    for point, missed in sorted(branches, key=lambda branch: len(branch[1])):
        found = _hit([other & ~tried for other in missed], size - 1, work)
        if found is not None:
            return found | point
        tried |= point
    return None
