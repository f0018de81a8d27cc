"""Learning an axis-parallel rectangle from uniform points: python derivations/rectangles.py [out.pdf]"""

from sympy import exp, symbols

import symbound as sb
from symbound import eps, m

# The target is [a, a + w) x [b, b + v). The output leaves margins l, r, s, t at its left, right, bottom, top.
a, b, w, v, x, y = symbols("a b w v x y")
margins = l, r, s, t = symbols("l r s t")  # noqa: E741
target = [a >= 0, w > 0, a + w <= 1, b >= 0, v > 0, b + v <= 1, eps <= w * v]

# The output lies inside the target and covers every positive point, so it errs only in its margins.
in_target = sb.event(a <= x, x < a + w, b <= y, y < b + v)
in_output = sb.event(a + l <= x, x <= a + w - r, b + s <= y, y <= b + v - t)
inside = sb.event(l >= 0, r >= 0, s >= 0, t >= 0, l + r <= w, s + t <= v)
consistent = sb.define("the margins fit the sample", inside, ~sb.some_point((x, y), in_target, ~in_output))
error = w * v - (w - l - r) * (v - s - t)


def consistent_yet(bad):
    return sb.some(margins, bad, consistent)


# A margin wider than a strip of mass eps/4 along that edge means that the sample missed the strip.
across, up = eps / (4 * v), eps / (4 * w)
strips = {
    l > across: sb.box((a, a + across), (b, b + v)),
    r > across: sb.box((a + w - across, a + w), (b, b + v)),
    s > up: sb.box((a, a + w), (b, b + up)),
    t > up: sb.box((a, a + w), (b + v - up, b + v)),
}
wide_margins = [
    sb.independence(strip, at_least=eps / 4).includes(consistent_yet(wide), where=target)
    for wide, strip in strips.items()
]

rectangles = (
    sb.union(wide_margins)
    .includes(consistent_yet(error > eps))
    .named(
        "Learning a rectangle",
        "After Blumer, Ehrenfeucht, Haussler and Warmuth (1989)",
        "A target of smaller mass needs no examples: no rectangle inside it errs by more than its mass.",
    )
)
exponential = rectangles.relax(4 * exp(-eps * m / 4)).named("Learning a rectangle, exponential form")

notes = sb.Notes(
    "Learning a rectangle",
    sb.prose(
        "The target has its corner at ({}, {}), width {} and height {}. The learner returns a rectangle"
        " inside it that covers every positive point, such as the tightest one, and leaves margins {}, {},"
        " {} and {} at the left, right, bottom and top.",
        *(a, b, w, v, *margins),
    ),
    rectangles,
    exponential.solve(m),
    exponential.solve(m).example(eps=0.1, delta=0.05),
)

if __name__ == "__main__":
    sb.publish(notes)
