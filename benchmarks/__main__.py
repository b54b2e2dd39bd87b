"""Run each task's benchmark, ours and its peers side by side, and print Markdown tables."""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

TASKS = ("spacing", "vectors", "qa", "classify", "chat", "compare", "load")

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="the folder of scoring data that docs/benchmarks.md describes")
parser.add_argument("tasks", nargs="*", default=TASKS, help=f"any of {', '.join(TASKS)}; all by default")
arguments = parser.parse_args()
print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for task in arguments.tasks:
    print(f"\n## {task}", flush=True)
    import_module(f"benchmarks.{task}").run(arguments.data)
