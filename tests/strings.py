"""Finds every string that needs a translation.  `python -m tests.strings` lists those that have none."""

import ast
import json
import re
from pathlib import Path

from nlp.ui.language import catalogue

ROOT = Path(__file__).parent.parent
TEMPLATE_ARGUMENT = {"tr": 0, "both": 0, "UserError": 0, "Notice": 0, "OutOfTime": 0, "phrase": 0, "say": 1}


def english_strings():
    """Each string, with a file that uses it."""
    found = {}
    for path in sorted((ROOT / "nlp").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in TEMPLATE_ARGUMENT:
                argument = node.args[TEMPLATE_ARGUMENT[node.func.id]]
                if isinstance(argument, ast.Constant):
                    found.setdefault(argument.value, path.relative_to(ROOT))
    for path in sorted((ROOT / "assets" / "js").rglob("*.js")):
        for literal in re.findall(r'\bt\(\s*("(?:[^"\\]|\\.)*")', path.read_text("utf-8")):
            found.setdefault(json.loads(literal), path.relative_to(ROOT))
    return found


if __name__ == "__main__":
    for english, path in english_strings().items():
        if english not in catalogue():
            print(f'{json.dumps(english, ensure_ascii=False)} = ""  # {path.as_posix()}')
