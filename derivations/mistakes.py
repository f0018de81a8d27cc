"""Mistakes, queries and teachers: python derivations/mistakes.py [mistakes.pdf]"""

import symbound as sb
from symbound import classes

examples = [("1100", 1), ("0110", 0), ("1101", 1), ("1001", 1), ("0000", 0)]
learnt = classes.learners.conjunction(4, examples)
run = ", ".join(f"{point} ({'positive' if label else 'negative'})" for point, label in examples)

notes = sb.Notes(
    "Mistakes and queries",
    "An online learner predicts each label before it is told the truth. A mistake bound holds for every"
    " sequence of examples, so no probability enters.",
    sb.theorem("conjunction-mistakes"),
    f"On the sequence {run}, this learner makes {learnt.mistakes} mistakes.",
    sb.theorem("halving"),
    sb.theorem("halving").solve("M").example(H=classes.conjunctions(10)),
    sb.Notes("Who chooses the examples", sb.ways_to_learn(classes.conjunctions(4), eps=0.05, delta=0.01)),
)

if __name__ == "__main__":
    sb.publish(notes)
