from tests.conftest import cases

BATCHES = ("inequalities", "inequalities_a", "inequalities_b", "inequalities_c", "inequalities_d")


def every_claim():
    return [row for batch in BATCHES for row in cases(batch)]
