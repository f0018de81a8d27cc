"""Rademacher complexity."""

from __future__ import annotations

import sympy as sp

import symbound as sb
from symbound import D, H, S, d, delta, err, m
from symbound.theorems import theorem

lam = sp.Symbol("lambda")
_MRT = "Mohri, Rostamizadeh and Talwalkar (2018)"


def _by_mean_complexity(loss_class: bool) -> sb.Guarantee:
    h, largest, signs = sb.hypothesis(of=H), sb.worst_gap_is_largest(), sb.random_signs(loss_class=loss_class)
    good = sb.worst_gap_tail().at_confidence()
    chain = (
        sb.calc(err(h, D))
        .le(largest.expr, by=largest.at(h))
        .le(err(h, S) + good.expr, by=good)
        .le(err(h, S) + signs.expr + sp.sqrt(sp.log(1 / delta) / (2 * m)), by=signs)
    )
    return good.conclude(chain).complement()


def _by_observed_complexity(expected: sb.Guarantee, loss_class: bool) -> sb.Guarantee:
    h, bounded = sb.hypothesis(of=H), expected.subs(delta=delta / 2)
    close = sb.rademacher_tail(loss_class=loss_class).at_confidence().subs(delta=delta / 2)
    observed = (2 if loss_class else 1) * sb.empirical_rademacher(loss_class=loss_class)
    chain = (
        sb.calc(err(h, D))
        .le(bounded.expr, by=bounded.at(h))
        .le(err(h, S) + observed + 3 * sp.sqrt(sp.log(2 / delta) / (2 * m)), by=close)
    )
    return sb.union(bounded, close).conclude(chain).complement()


def rademacher() -> sb.Guarantee:
    """An upper limit for every classifier of a class, by its expected Rademacher complexity."""
    return _by_mean_complexity(False).named("The Rademacher bound", f"{_MRT}, Theorem 3.5")


def rademacher_empirical() -> sb.Guarantee:
    """The same by the complexity on the sample itself."""
    observed = _by_observed_complexity(theorem("rademacher"), False)
    return observed.named("The empirical Rademacher bound", f"{_MRT}, Theorem 3.5")


def rademacher_loss() -> sb.Guarantee:
    """An upper limit for any loss in [0, 1], by the expected complexity of the loss class."""
    return _by_mean_complexity(True).named("The Rademacher bound for a loss class", f"{_MRT}, Theorem 3.3")


def rademacher_loss_empirical() -> sb.Guarantee:
    """The same by the complexity of the loss class on the sample itself."""
    observed = _by_observed_complexity(theorem("rademacher-loss"), True)
    return observed.named("The empirical Rademacher bound for a loss class", f"{_MRT}, Theorem 3.3")


def _at_best_lambda(soft: sb.Fact, log_count: sp.Expr, count: object = None, where: object = ()) -> sb.Fact:
    """Put ``log_count`` for the logarithm of the growth function, and minimise over lambda."""
    complexity, best = soft.relation.lhs, sp.sqrt(2 * log_count / m)
    chain = sb.calc(complexity, where).le(soft.expr, by=soft)
    tuned = (chain.le(log_count / (lam * m) + lam / 2, by=count) if count else chain).subs({lam: best})
    return sb.calc(complexity).le(best, by=tuned)


def massart() -> sb.Fact:
    """The empirical Rademacher complexity of H > 1 classifiers is at most sqrt(2 ln H/m)."""
    finite = _at_best_lambda(sb.soft_maximum(empirical=True), sp.log(H), sb.growth_of(H, m), where=H > 1)
    return finite.named("Massart's lemma", "Massart (2000)")


def massart_growth() -> sb.Fact:
    """The expected complexity of any class is bounded in the same way by its growth function."""
    labellings = sb.sauer(m).relation.lhs
    bounded = _at_best_lambda(sb.soft_maximum(), sp.log(labellings), where=labellings > 1)
    return bounded.named("Complexity by the growth function", f"{_MRT}, Corollary 3.8")


def mohri_vc() -> sb.Guarantee:
    """An upper limit for a class of VC dimension d <= m, through Rademacher complexity."""
    complexity = _at_best_lambda(sb.soft_maximum(), d * sp.log(sp.E * m / d), theorem("sauer-exp").subs(n=m))
    general = theorem("rademacher")
    by_dimension = general.relax(general.expr - complexity.relation.lhs + complexity.expr, by=complexity)
    return by_dimension.named("The VC bound through Rademacher complexity", f"{_MRT}, Corollary 3.19")
