"""As much factoring of integers as is cheap, which is enough to make equal logarithms and roots cancel."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache

import sympy as sp

_SMALL = 1024
_MAX_ROOTED_BITS = 8000
_MAX_ROOT = 32


@lru_cache(maxsize=256)
def partial_factors(n: int) -> Mapping[int, int]:
    """The small prime factors with their counts, and what is left as a power."""
    factors, count = {}, 1
    for prime in sp.primerange(_SMALL):
        if n % prime == 0:
            factors[prime] = int(sp.multiplicity(prime, n))
            n //= prime ** factors[prime]
    for degree in sp.primerange(_MAX_ROOT):
        while _SMALL**degree < n and n.bit_length() < _MAX_ROOTED_BITS:
            root, is_exact = sp.integer_nthroot(n, degree)
            if not is_exact:
                break
            n, count = int(root), count * degree
    return factors | {n: count} if n > 1 else factors


def coprime_bases(numbers: Iterable[int]) -> set[int]:
    """Integers with no common factor, of which each number is a product of powers."""
    bases: set[int] = set()
    pending = list(numbers)
    while pending:
        n = pending.pop()
        if (other := next((base for base in bases if base != n and math.gcd(base, n) > 1), None)) is None:
            bases |= {n} - {1}
        else:
            common = math.gcd(other, n)
            bases.remove(other)
            pending += [common, *(x // common ** int(sp.multiplicity(common, x)) for x in (other, n))]
    return bases
