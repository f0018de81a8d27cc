"""Finding the best of K arms by pulling each m times: python derivations/best_arm.py [out.pdf]"""

from sympy import Symbol

import symbound as sb
from symbound import D, S, eps, err, m

K = Symbol("K")
arm = sb.hypothesis("a")
chosen, best = sb.erm_output(K, name="a_hat"), sb.best_in(K, name="a_star")

good = sb.union(sb.hoeffding(arm, radius=eps / 2), over=K).complement()
chain = (
    sb.calc(err(chosen, D))
    .le(err(chosen, S) + eps / 2, by=good.at(chosen))
    .le(err(best, S) + eps / 2, by=chosen.optimality.at(best))
    .le(err(best, D) + eps, by=good.at(best))
)
best_arm = good.conclude(chain).named("Best arm by uniform sampling")

notes = sb.Notes(
    "Best-arm identification",
    "Pull every arm once in each round, and return the arm with the least mean loss. A round is then an"
    " example and an arm is a hypothesis; the losses of different arms need not be independent.",
    best_arm.solve(m),
    best_arm.solve(m).example(K=10, eps=0.1, delta=0.05),
)

if __name__ == "__main__":
    sb.publish(notes)
