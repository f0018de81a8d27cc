"""The primitives: statements with no premise, each with its conditions and, if it is cited, its source."""
