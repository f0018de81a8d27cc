"""From what users type or pass in, to expressions, relations and regions. Nothing is executed."""

from symbound.parsing.inputs import as_expression, as_partial, as_region, as_relations, as_symbol, as_value

__all__ = ["as_expression", "as_partial", "as_region", "as_relations", "as_symbol", "as_value"]
