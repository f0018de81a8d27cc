"""Empirical risk minimisation over a finite class: python derivations/erm.py [erm.pdf]"""

from sympy import exp, log, sqrt

import symbound as sb
from symbound import D, H, S, delta, eps, err, m, mu

h, h_hat, h_star = sb.hypothesis(), sb.erm_output(H), sb.best_in(H)

# Hoeffding's inequality holds for a fixed h; the union bound makes it hold for all of them at once.
tail = sb.hoeffding(h, radius=mu)
uniform = sb.union(tail, over=H).named("Uniform convergence")

# On the good event every training error is within mu of the true one, even for the learner's own choice.
good = uniform.complement()
chain = (
    sb.calc(err(h_hat, D))
    .le(err(h_hat, S) + mu, by=good.at(h_hat))
    .le(err(h_star, S) + mu, by=h_hat.optimality.at(h_star))
    .le(err(h_star, D) + 2 * mu, by=good.at(h_star))
)
erm = good.conclude(chain).subs(mu=eps / 2).named("Empirical risk minimisation")

# The last line as it is often written, without the 2.
radius = uniform.solve(mu)
without_the_two = sqrt((log(H) + log(1 / delta)) / (2 * m))
slip = sb.check(radius.expr <= without_the_two, where=[H >= 1, m >= 1, delta > 0, delta < 1])

# The smaller size holds anyway: compare each h with h* directly, on one side only.
paired_good = sb.union(sb.hoeffding(h - h_star, side="upper"), over=H, excluding=h_star).complement()
paired_chain = (
    sb.calc(err(h_hat, D))
    .le(err(h_star, D) + err(h_hat, S) - err(h_star, S) + eps, by=paired_good.at(h_hat))
    .le(err(h_star, D) + eps, by=h_hat.optimality.at(h_star))
)
paired = (
    paired_good.conclude(paired_chain)
    .relax(H * exp(-m * eps**2 / 2), reason="one more term")
    .named("Empirical risk minimisation, by pairing")
)

numbers = {"H": 729, "eps": 0.1, "delta": 0.05}
notes = sb.Notes(
    "Empirical risk minimisation",
    "A learner that returns a hypothesis with the least training error is nearly as good as the best member"
    " of its class, given enough examples. We first show that training errors are close to true ones.",
    radius,
    "The learner's output depends on the sample, so Hoeffding's inequality does not apply to it. Uniform"
    " convergence does, since it speaks of every hypothesis at once.",
    erm.solve(m),
    erm.solve(m).example(**numbers),
    "Lecture notes often drop the 2 inside the logarithm when they write out the radius. That step fails.",
    slip,
    "The smaller sample size that the slip leads to is nevertheless enough, by a different argument.",
    paired.solve(m),
    paired.solve(m).example(**numbers),
)

if __name__ == "__main__":
    sb.publish(notes)
