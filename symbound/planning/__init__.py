"""Questions about the user's own numbers: a certificate, a sample size, a comparison or a plot."""

from importlib import import_module
from typing import Any

# Names load on first use, so that a certificate does not pay for plotting.
_EXPORTS = {
    "methods": "METHODS Method",
    "certificates": "certify Certificate",
    "sizes": "sample_size SampleSize",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]
