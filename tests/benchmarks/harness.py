"""What every benchmark module shares. A module ``bench_*.py`` yields ``Result`` rows from ``results()``."""

import time
from dataclasses import dataclass


@dataclass
class Result:
    job: str
    peer: str
    ours: str
    theirs: str
    outcome: str
    target: str
    met: bool


def best_time(call, repeat=5, number=1):
    """Seconds a call: the best of ``repeat`` rounds of ``number`` calls."""
    rounds = []
    for _ in range(repeat):
        start = time.perf_counter()
        for _ in range(number):
            call()
        rounds.append((time.perf_counter() - start) / number)
    return min(rounds)


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def faster(job, peer, ours, theirs, target):
    """A row for "at least ``target`` times the peer's speed"."""
    ratio = theirs / ours
    times = duration(ours), duration(theirs)
    return Result(job, peer, *times, f"{ratio:,.1f}x faster", f"{target}x", ratio >= target)


def within(job, peer, ours, theirs, target, show=duration):
    """A row for "at most ``target`` times the peer's cost"."""
    ratio = ours / theirs
    costs = show(ours), show(theirs)
    return Result(job, peer, *costs, f"{ratio:,.2f}x the cost", f"within {target}x", ratio <= target)
