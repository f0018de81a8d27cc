"""The derivation scripts, each run once a process."""

import importlib
import sys
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "derivations"
NAMES = sorted(path.stem for path in FOLDER.glob("*.py"))


def script(name):
    sys.path.insert(0, str(FOLDER))
    try:
        return importlib.import_module(name)
    finally:
        sys.path.remove(str(FOLDER))
