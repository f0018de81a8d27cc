"""Solving an inequality for one unknown: a closed form by checked steps, and certified numbers."""

from symbound.solving.solution import Example, Solution, solve, solve_relation

__all__ = ["Example", "Solution", "solve", "solve_relation"]
