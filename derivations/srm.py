"""Structural risk minimisation: python derivations/srm.py [srm.pdf]"""

import symbound as sb
from symbound import delta

notes = sb.Notes(
    "Structural risk minimisation",
    sb.prose(
        "A richer class fits the sample better and pays a larger penalty. To choose among classes after"
        " seeing the sample, all their bounds must hold at once, so each gets only a share of {}. The"
        " learner then takes the class whose training error plus penalty is least.",
        delta,
    ),
    sb.srm(m=1000, delta=0.05, d=[1, 3, 10, 30], errors=[300, 120, 50, 40]),
)

if __name__ == "__main__":
    sb.publish(notes)
