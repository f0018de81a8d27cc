"""Derive, solve, check and typeset learning-theory (PAC) bounds exactly."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, so that a command pays only for the parts that it runs.
_EXPORTS = {
    "errors": "SymboundError InputError ParseError DomainError OutputError NoSolutionError UndecidedError"
    " StepError",
    "symbols": "m eps delta mu H d S D err",
    "functions": "Phi kl klinv Bin BinInv HypInv",
    "inequalities": "check Verdict",
    "solving": "solve Solution",
    "numeric": "Real enclose",
    "planning": "certify sample_size compare plot",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
_SUBPACKAGES = ("classes", "testing")


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"symbound.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'symbound' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"symbound.{_HOMES[name]}"), name)
    return globals()[name]
