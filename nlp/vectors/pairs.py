"""wevi's notation for training examples: `eat|apple`, `drink^juice|apple`, by commas or lines."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from nlp.core.errors import UserError

Pair = tuple[list[str], list[str]]  # Input words, and the words to predict from them.

_SIDE = r"\s*[^\s|^]+\s*(?:\^\s*[^\s|^]+\s*)*"
_PAIR = re.compile(rf"{_SIDE}\|{_SIDE}")
_LONGEST = 500
DECIDING_LINES = 50


def looks_like_pairs(first_lines: Sequence[str]) -> bool:
    """True if the first item or half of all items are pairs, so that a mistyped one is reported."""
    items = [item for line in first_lines[:DECIDING_LINES] for item in line.split(",") if item.strip()]
    fits = [_is_pair(item) for item in items]
    return bool(fits) and (fits[0] or 2 * sum(fits) >= len(fits))


def parse_pairs(lines: Iterable[str]) -> list[Pair]:
    pairs = []
    for number, line in enumerate(lines, 1):
        for item in filter(str.strip, unicodedata.normalize("NFC", line).split(",")):
            if not _is_pair(item):
                raise UserError(
                    'Line {line}: "{item}" is not a pair. Write it as eat|apple or drink^juice|apple.',
                    line=number,
                    item=item.strip()[:60],
                )
            inputs, targets = ([word.strip() for word in side.split("^")] for side in item.split("|"))
            pairs.append((inputs, targets))
    return pairs


def _is_pair(item: str) -> bool:
    return len(item) <= _LONGEST and _PAIR.fullmatch(item) is not None
