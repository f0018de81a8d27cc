"""Exact numbers of any size, and expressions built from them."""

from symbound.exact.building import EXPANDED_BITS, number, power, rebuild, substitute
from symbound.exact.huge import Huge
from symbound.exact.rationals import as_fraction

__all__ = ["EXPANDED_BITS", "Huge", "as_fraction", "number", "power", "rebuild", "substitute"]
