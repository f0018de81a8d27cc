"""Checking and typesetting a derivation costs in line with its length."""

from itertools import count

import sympy as sp

import symbound as sb
from symbound import eps, m
from tests.benchmarks.harness import best_time, within

fresh = count(1)


def chain(links):
    x = sp.Symbol(f"x_{next(fresh)}")
    proof = sb.calc(sp.log(1 + x), where=x > 0)
    for step in range(1, links + 1):
        proof = proof.le(step * x + sp.sqrt(x + step))
    return proof.latex()


def union(terms):
    offset = next(fresh) * 10_000
    tails = [sb.hoeffding(radius=eps * (offset + i), side="upper") for i in range(terms)]
    return sb.union(tails).latex()


def solved_union(terms):
    bound = sb.union(
        sb.hoeffding(radius=eps * (1 + sp.Rational(i, terms + next(fresh)))) for i in range(terms)
    )
    return bound.solve(m).evaluate(eps=0.1, delta=0.05)


def results():
    for job, call, size in [
        ("chain of {} links, checked and typeset", chain, 200),
        ("union of {:,} bounds, typeset", union, 1000),
        ("union of {:,} bounds, solved for m", solved_union, 1000),
    ]:
        small, large = (best_time(lambda n=n, call=call: call(n), repeat=2) for n in (size // 10, size))
        yield within(job.format(size), "a tenth of the size", large, small, 15)
