"""Consistent learners over finite classes: python derivations/haussler.py [haussler.pdf]"""

import symbound as sb
from symbound import H, classes, eps, m

haussler = sb.theorem("haussler").solve(m)
trees = classes.depth_two_trees("N", two_variables=True)

notes = sb.Notes(
    "Finite classes",
    sb.prose(
        "The version space is the set of hypotheses that make no mistake on the sample. It is {}-exhausted"
        " when each of its members has true error below {}, and then any consistent learner succeeds.",
        eps,
        eps,
    ),
    haussler,
    sb.Notes(
        "Worked classes",
        sb.prose("The size grows with the logarithm of {} only, but in proportion to {}.", H, 1 / eps),
        haussler.example(H=10, eps=0.1, delta=0.2),
        haussler.example(H=10, eps=0.01, delta=0.2),
        classes.conjunctions("n"),
        "Four variables give 81 conjunctions, and six give 729.",
        haussler.example(H=classes.conjunctions(4), eps=0.05, delta=0.01),
        haussler.example(H=classes.conjunctions(6), eps=0.1, delta=0.05),
        "EnjoySport has six attributes too, but one takes three values, and the empty concept is allowed.",
        haussler.example(H=classes.enjoysport(), eps=0.1, delta=0.05),
        trees,
        haussler.example(H=trees, N=100, eps=0.1, delta=0.05),
    ),
    sb.Notes(
        "Learnability",
        sb.learnability(classes.conjunctions("n")),
        sb.learnability(classes.boolean_functions("n")),
    ),
    sb.Notes(
        "Occam's razor",
        "A union bound need not treat all hypotheses alike. Short descriptions earn tighter bounds, and the"
        " class may then be infinite.",
        sb.theorem("hoeffding-upper"),
        sb.theorem("occam-code"),
        sb.theorem("occam-code").example(length=100, m=10_000, error_rate=0.05, delta=0.05),
    ),
)

if __name__ == "__main__":
    sb.publish(notes)
