"""VC theory: python derivations/vc.py [vc.pdf]"""

import symbound as sb
from symbound import classes, eps, m

square = [(0, 0), (0, 1), (1, 0), (1, 1)]

notes = sb.Notes(
    "VC theory",
    sb.Notes(
        "Shattering",
        "A class shatters a set of points if it gives them every possible labelling. Its VC dimension is the"
        " size of the largest set that it shatters.",
        classes.intervals(),
        classes.halfspaces("n"),
        "Half-planes shatter three corners of a square, but not all four.",
        classes.halfspaces(2).shatters(square),
        sb.theorem("vc-log"),
    ),
    sb.Notes("Counting labellings", sb.theorem("sauer"), sb.theorem("sauer-exp")),
    sb.Notes(
        "Consistent learners",
        "A ghost sample stands in for the distribution. Only the labellings of the two samples then matter,"
        " and there are finitely many of those.",
        sb.theorem("growth-realizable"),
        sb.theorem("blumer").solve(m),
        sb.theorem("blumer").solve(m).example(d=3, eps=0.1, delta=0.05),
    ),
    sb.Notes(
        "Uniform convergence",
        sb.theorem("vc-growth"),
        sb.theorem("vc").solve(m),
        sb.theorem("vc").solve(m).example(d=10, eps=0.1, delta=0.05),
        sb.theorem("vc-erm"),
        "On one side, a finer argument removes the 8 from the exponent.",
        sb.theorem("vapnik").solve(eps),
    ),
    sb.Notes(
        "Lower bounds",
        "The sizes above are sufficient. Those below are necessary: with fewer examples, every learner fails"
        " on some distribution. They say nothing of any one data set.",
        sb.theorem("lower-realizable"),
        sb.theorem("lower-realizable").solve(m).example(d=100, eps=0.1, delta=0.01),
        sb.theorem("lower-confidence"),
        sb.theorem("lower-agnostic"),
    ),
)

if __name__ == "__main__":
    sb.publish(notes)
