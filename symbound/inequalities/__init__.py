"""Prove or refute real inequalities."""

from symbound.inequalities.checker import check, decide, satisfiable
from symbound.inequalities.queries import domain_conditions, holds, is_whole
from symbound.inequalities.verdict import Verdict

__all__ = ["Verdict", "check", "decide", "domain_conditions", "holds", "is_whole", "satisfiable"]
