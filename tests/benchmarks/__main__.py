"""``python -m tests.benchmarks [NAME ...]`` prints a Markdown table for each ``bench_NAME.py``."""

import sys
from importlib import import_module
from pathlib import Path

everything = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for name in sys.argv[1:] or everything:
    print(f"\n## {name.capitalize()}\n")
    print("| job | peer | symbound | peer's figure | outcome | target |\n|---|---|---|---|---|---|")
    for row in import_module(f"tests.benchmarks.bench_{name}").results():
        target = row.target if row.met else f"{row.target} (missed)"
        print(
            "|", " | ".join((row.job, row.peer, row.ours, row.theirs, row.outcome, target)), "|", flush=True
        )
