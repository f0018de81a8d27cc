"""Decision lists: python derivations/decision_lists.py [decision_lists.pdf]"""

import symbound as sb
from symbound import classes, m

lists = classes.decision_lists("n", "k")
examples = [("110", 1), ("100", 0), ("011", 1), ("001", 1), ("000", 0), ("101", 1)]
learnt = classes.learners.decision_list(1, examples)
sample = ", ".join(f"{point} ({label})" for point, label in examples)

notes = sb.Notes(
    "Decision lists",
    lists,
    "A greedy learner finds a consistent list whenever there is one. It looks for a test that covers at least"
    " one remaining example and only examples of one label, appends it, and removes what it covers.",
    f"On the points {sample}, with labels in brackets, it stops after {len(learnt.rules)} rules.",
    "Since the learner is consistent and the class is finite, Haussler's bound gives its sample size.",
    sb.theorem("haussler"),
    sb.theorem("haussler").solve(m).example(H=classes.decision_lists(20, 2), eps=0.1, delta=0.05),
    sb.learnability(lists, fixed="k"),
)

if __name__ == "__main__":
    sb.publish(notes)
