"""The shape of the code: which way imports point, and what starting the command costs."""

import ast
import subprocess
import sys

from tests.serving import ROOT

RANKS = {"core": 0, "compare": 2, "ui": 3, "cli": 4}  # Any other package is a task, of rank 1.


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def test_imports_point_one_way():
    wrong = []
    for path in (ROOT / "nlp").glob("*/**/*.py"):
        package = path.relative_to(ROOT).parts[1]
        rank = RANKS.get(package, 1)
        for name in imports_of(path):
            upwards = name[0] == "nlp" and name[1] != package and RANKS.get(name[1], 1) >= rank
            if upwards or (name[0] in ("gradio", "plotly") and rank < 2):
                wrong.append((path.name, ".".join(name)))
    assert wrong == []


def test_the_help_needs_no_heavy_library():
    script = "import sys; from nlp.cli.main import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "typer" in loaded
    assert not {"numpy", "torch", "gradio", "pandas", "transformers"} & set(loaded)
