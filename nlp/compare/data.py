"""The data set of a comparison: the user's files, or the task's probe set."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from nlp.compare.tasks import comparable
from nlp.core.files import display_name

PROBE = "Built-in probe set"


@dataclass(frozen=True)
class Data:
    """Two are equal if their names and contents are, which is what results are remembered by."""

    name: str
    digest: str
    examples: list[Any] = field(compare=False, repr=False)
    warnings: list[str] = field(compare=False)


def read_data(task: str, files: Sequence[str | Path], max_characters: int | None = None) -> Data:
    """Give a maximum for an upload, since a small archive can unpack to any size."""
    if not files:
        return probe(task)
    parts = [comparable(task).read(Path(file), max_characters) for file in files]
    examples = [example for found, _ in parts for example in found]
    digest = hashlib.sha256(task.encode())
    for example in examples:
        digest.update(f"{example}\0".encode(errors="surrogatepass"))
    warnings = [warning for _, found in parts for warning in found]
    return Data(", ".join(map(display_name, files)), digest.hexdigest(), examples, warnings)


@cache
def probe(task: str) -> Data:
    data = read_data(task, comparable(task).probe)
    return Data(PROBE, data.digest, data.examples, data.warnings)
