"""Proving and refuting, against SymPy and Z3."""

import operator
import signal
import statistics
import time
from functools import reduce

import sympy as sp
import z3

from symbound import check
from symbound.parsing import as_region, as_relations
from tests.benchmarks.harness import Result, duration
from tests.conftest import cases
from tests.inequalities.claims import OPEN, SLOW, every_claim

PEER_LIMIT = 1  # seconds a claim
COMPARE = {"<=": "le", "<": "lt", ">=": "ge", ">": "gt", "==": "eq", "!=": "ne"}


def by_symbound(row):
    return check(row["claim"], row["where"], row["integers"]).status


def parsed(row):
    return as_relations(row["claim"])[0], as_region(row["where"], row["integers"])


def by_sympy(row):
    """Simplifies with the signs as assumptions, then solves the denial if it has one variable."""
    claim, region = parsed(row)
    symbols = {}
    for x in claim.free_symbols | region.free_symbols:
        lows = [
            (c.rhs, c.strict) for c in (*region.conditions, *(c.flipped() for c in region.conditions))
            if c.lhs == x and c.op in (">", ">=") and c.rhs.is_Rational and c.rhs >= 0
        ]  # fmt: skip
        sign = (
            "positive"
            if any(strict or low > 0 for low, strict in lows)
            else "nonnegative"
            if lows
            else "real"
        )
        symbols[x] = sp.Symbol(x.name, integer=(x in region.integers) or None, **{sign: True})
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, PEER_LIMIT, 0.1)
    try:
        if sp.simplify(sp.S(claim).xreplace(symbols)) is sp.true:
            return "proved"
        (x,) = symbols
        sets = (sp.solveset(sp.S(r), x, sp.S.Reals) for r in (claim.negated(), *region.conditions))
        empty = sp.Intersection(*sets, sp.S.Integers if x in region.integers else sp.S.Reals).is_empty
        return {True: "proved", False: "refuted", None: "unknown"}[empty]
    except (Exception, KeyboardInterrupt):
        return "unknown"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def by_z3(row):
    """Z3 has no exp or log, so they are uninterpreted, and a model then refutes nothing."""
    claim, region = parsed(row)
    solver, uninterpreted = z3.Solver(), []
    solver.set(timeout=1000 * PEER_LIMIT)

    def term(node):
        if node.is_Rational:
            return z3.RealVal(str(node))
        if node.is_Symbol:
            return z3.ToReal(z3.Int(node.name)) if node in region.integers else z3.Real(node.name)
        args = [term(arg) for arg in node.args]
        if node.is_Add or node.is_Mul:
            return reduce(operator.add if node.is_Add else operator.mul, args)
        if node.is_Pow and node.exp.is_Rational and node.exp.q <= 4 and abs(node.exp.p) <= 12:
            base = args[0]
            if node.exp.q > 1:
                base = z3.Real(f"root {node.exp.q} of {node.base}")
                solver.add(base >= 0, z3.Product([base] * node.exp.q) == args[0])
            power = z3.Product([base] * abs(node.exp.p))
            return power if node.exp > 0 else 1 / power
        if isinstance(node, sp.Abs | sp.Max | sp.Min):
            args = [args[0], -args[0]] if isinstance(node, sp.Abs) else args
            return reduce(lambda a, b: z3.If((a < b) == isinstance(node, sp.Min), a, b), args)
        uninterpreted.append(node)
        return z3.Real(str(node))

    for relation in (claim.negated(), *region.conditions):
        solver.add(getattr(operator, COMPARE[relation.op])(term(relation.lhs), term(relation.rhs)))
    outcome = solver.check()
    return (
        "proved"
        if outcome == z3.unsat
        else "refuted"
        if outcome == z3.sat and not uninterpreted
        else "unknown"
    )


def measured(judge, rows):
    """Each row's label, verdict and time."""
    records = []
    for row in rows:
        start = time.process_time()
        records.append((row["true"], judge(row), time.process_time() - start))
    return records


def share(records, label, status):
    verdicts = [verdict for true, verdict, _ in records if true == label]
    return verdicts.count(status) / len(verdicts)


def wrong(records):
    return sum(verdict == ("refuted" if true else "proved") for true, verdict, _ in records)


def median_time(records):
    return statistics.median(seconds for *_, seconds in records)


def results():
    rows = cases("inequalities") + cases("inequalities_d") + cases("inequalities_e")
    by_symbound({"claim": "a^2 + b^2 >= a b", "where": [], "integers": []})
    ours = measured(by_symbound, rows)
    for peer, judge in (("SymPy", by_sympy), ("Z3", by_z3)):
        theirs = measured(judge, rows)
        for label, status, target in ((True, "proved", 0.85), (False, "refuted", 0.97)):
            mine, other = share(ours, label, status), share(theirs, label, status)
            job = f"{str(label).lower()} claims {status}, of {sum(row['true'] == label for row in rows)}"
            yield Result(
                job,
                peer,
                f"{mine:.1%}",
                f"{other:.1%}",
                f"{mine / other:.1f}x as many",
                f"{target:.0%}",
                mine >= target,
            )
        yield Result("wrong verdicts", peer, str(wrong(ours)), str(wrong(theirs)), "", "0", not wrong(ours))
        mine, other = median_time(ours), median_time(theirs)
        yield Result("median time a claim", peer, duration(mine), duration(other), "", "50 ms", mine < 0.05)
    hardest = measured(by_symbound, [row for row in every_claim() if row["id"] in OPEN | SLOW])
    slowest = max(seconds for *_, seconds in ours + hardest)
    yield Result(
        "slowest claim, unknown ones included", "", duration(slowest), "", "", "about 3 s", slowest < 3.3
    )
