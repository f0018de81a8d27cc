"""Rademacher complexity: python derivations/rademacher.py [rademacher.pdf]"""

import symbound as sb

points = 20
complexity = sb.classes.thresholds().on(range(points)).rademacher()

notes = sb.Notes(
    "Rademacher complexity",
    "Rademacher complexity measures how well a class can fit random signs. With labels ±1 it is 0 for"
    " a single hypothesis and 1 on a shattered sample.",
    sb.theorem("rademacher"),
    "The expected complexity depends on the unknown distribution, but the sample's own is close to it.",
    sb.theorem("rademacher-empirical"),
    sb.Notes(
        "Bounding the complexity",
        sb.theorem("massart"),
        f"On a sample of {points} distinct points, thresholds have {points + 1} different labellings.",
        sb.theorem("massart").example(H=points + 1, m=points),
        sb.prose(
            "Going through every choice of signs shows that their complexity is {}.",
            sb.enclose(complexity.value, digits=4).upper.math,
        ),
        "Sauer's lemma counts the labellings of any class of finite VC dimension.",
        sb.theorem("mohri-vc"),
        sb.theorem("mohri-vc").example(d=10, m=1000, errors=50, delta=0.05),
    ),
)

if __name__ == "__main__":
    sb.publish(notes)
