"""Statements and their steps, told as a theorem and its proof."""

from symbound.narration.phrases import claim, event_math
from symbound.narration.theorems import theorem_alone, theorem_and_proof

__all__ = ["claim", "event_math", "theorem_alone", "theorem_and_proof"]
