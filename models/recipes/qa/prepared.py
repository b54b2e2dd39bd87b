"""Reads what prepare.py wrote."""

from __future__ import annotations

import json
import lzma
from collections.abc import Callable
from pathlib import Path

from nlp.qa.morphemes import Morpheme


def stored_analyzer(work: Path) -> Callable[[str], list[Morpheme]]:
    """Kiwi's analyses of the training texts, made once for all later steps."""
    analyses = json.loads(lzma.decompress((work / "morphemes.json.xz").read_bytes()))
    return lambda text: [Morpheme(*values) for values in analyses[text]]
