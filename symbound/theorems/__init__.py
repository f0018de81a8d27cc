"""The catalogue. Each theorem is a function, of the same name, that reads like its proof."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

from symbound.errors import unknown_name

TOPICS = {
    "finite": "hoeffding agnostic uniform-convergence erm erm-direct erm-paired haussler-power haussler"
    " erm-realizable occam occam-code",
    "thresholds": "threshold-power threshold",
    "tails": "hoeffding-lemma hoeffding-by-chernoff hoeffding-upper hoeffding-class binomial-tail"
    " binomial-upper binomial-lower binomial-class chernoff-kl kl-upper kl-class chernoff-below"
    " chernoff-above bennett bernstein empirical-bernstein mcdiarmid serfling dkw",
    "vc": "vc-log sauer sauer-exp growth-realizable sauer-realizable blumer vc-growth vc vc-upper vc-erm"
    " vapnik vapnik-upper hypergeometric",
    "rademacher": "rademacher rademacher-empirical rademacher-loss rademacher-loss-empirical massart"
    " massart-growth mohri-vc",
    "descriptions": "pac-bayes-kl pac-bayes-mcallester pac-bayes-catoni compression compression-binomial",
    "worst_case": "lower-realizable lower-confidence lower-combined lower-agnostic halving"
    " conjunction-mistakes",
}
_TOPIC_OF = {name: topic for topic, names in TOPICS.items() for name in names.split()}


def catalogue() -> list[str]:
    """The names that ``theorem`` takes."""
    return list(_TOPIC_OF)


def _derivation(name: object) -> Any:
    spelt = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    if spelt not in _TOPIC_OF:
        raise unknown_name("theorem", name, _TOPIC_OF)
    return getattr(import_module(f"symbound.theorems.{_TOPIC_OF[spelt]}"), spelt.replace("-", "_"))


def theorem(name: str) -> Any:
    """A named theorem: a Bound, a Guarantee or a Fact. Its proof is checked on first use."""
    return _derived(_derivation(name))


@cache
def _derived(derivation: Any) -> Any:
    return derivation()


def description(name: str) -> str:
    """What the theorem is for, in one line. This does not check its proof."""
    return " ".join((_derivation(name).__doc__ or "").split())
