"""Common slips, each caught as this script runs: python derivations/slips.py [slips.pdf]"""

from sympy import symbols

import symbound as sb
from symbound import D, H, S, classes, delta, err, m, mu

t, N = symbols("t N")
h_hat, h_star = sb.erm_output(H), sb.best_in(H)
haussler = sb.theorem("haussler").solve(m)


def refused(step):
    """What symbound says to a step that must not pass."""
    try:
        step()
    except sb.StepError as refusal:
        return sb.prose("The step is refused: {}", refusal.words)
    raise AssertionError("a false step was accepted")


def refuted(claim, where, integers=()):
    verdict = sb.check(claim, where, integers)
    assert verdict.status == "refuted"
    return verdict


def two_mu_from_one_side():
    good = sb.union(sb.hoeffding(radius=mu, side="upper"), over=H).complement()
    sb.calc(err(h_star, S)).le(err(h_star, D) + mu, by=good.at(h_star))


def whole_delta_for_each_class():
    each = [sb.union(sb.hoeffding(side="upper"), over=f"H_{j}").at_confidence() for j in (1, 2)]
    sb.union(each).complement().relax(delta)


notes = sb.Notes(
    "Common slips",
    sb.Notes(
        "Dropping the 2",
        "The last line of the proof for empirical risk minimisation often loses the 2 in the logarithm.",
        refuted(
            "sqrt(ln(2*H/delta)/(2*m)) <= sqrt((ln(H) + ln(1/delta))/(2*m))",
            ["H >= 1", "m >= 1", "0 < delta < 1"],
        ),
        "The union argument needs the first size below. The second is valid too, but only by pairing.",
        sb.theorem("erm").solve(m).example(H=1000, eps=0.1, delta=0.05),
        sb.theorem("erm-paired").solve(m).example(H=1000, eps=0.1, delta=0.05),
    ),
    sb.Notes(
        "One side is not enough",
        "A one-sided bound keeps the learner's choice from looking too good. The argument also needs the best"
        " hypothesis not to look too bad.",
        refused(two_mu_from_one_side),
    ),
    sb.Notes(
        "Hoeffding on the learner's output",
        "It is tempting to apply the inequality to the one hypothesis that matters.",
        refused(lambda: sb.hoeffding(h_hat)),
    ),
    sb.Notes(
        "If, but not only if",
        "The exponential form of the threshold bound implies the power form. The converse is false.",
        refuted("2*exp(-eps*m) <= delta", ["2*(1 - eps)^m <= delta", "0 < eps < 1", "delta < 1"], "m"),
    ),
    sb.Notes(
        "A target near the end",
        "Proofs for thresholds often keep the target away from both ends. They need not: a side with too"
        " little room cannot fail, whatever the sample, since no threshold is that far off.",
        sb.impossible(sb.some(t, t <= 1, "t > t_star + eps"), where="t_star > 1 - eps"),
    ),
    sb.Notes(
        "Ten bits are not ten hypotheses",
        "Forty examples are enough for ten hypotheses. Ten bits describe 1024, and ten variables give more"
        " conjunctions still.",
        *(haussler.example(H=size, eps=0.1, delta=0.2) for size in (10, 1024, classes.conjunctions(10))),
    ),
    sb.Notes(
        "Miscounted classes",
        f"EnjoySport has {classes.enjoysport().size} hypotheses. The usual {classes.conjunctions(6).size}"
        " treats every attribute as Boolean and leaves out the empty concept.",
        sb.prose(
            "The count {} covers only the depth-2 trees that use two of {} variables.", 8 * N * (N - 1), N
        ),
        refuted(classes.depth_two_trees(N).size <= 8 * N * (N - 1), N >= 2, N),
    ),
    sb.Notes(
        "The whole confidence for every class",
        "Choosing among several classes takes a union over them, so each may spend only a share of δ. With"
        " two classes that spend all of it, the bound is 2δ.",
        refused(whole_delta_for_each_class),
    ),
)

if __name__ == "__main__":
    sb.publish(notes)
