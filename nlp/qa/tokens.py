"""A text in tokens that know their place in it, and the overlapping windows of a long one."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

LONGEST_ANSWER = 40  # In tokens. Windows overlap by more, so every span lies whole in one of them.

# A character and the marks or jamo that composition may merge into it.
_COMBINED = re.compile(".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]*", re.DOTALL)
# Surrogates and NUL, which tokenizers refuse or stop at.
_UNREADABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True, eq=False)
class Tokens:
    """Offsets count code points of the text as it was typed."""

    labels: list[str]
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    answer_ends: np.ndarray  # Where an answer ends if this token is its last: before a particle inside it.

    def __len__(self) -> int:
        return len(self.labels)

    def last(self, count: int) -> Tokens:
        keep = slice(max(len(self) - count, 0), None)
        return Tokens(*(column[keep] for column in vars(self).values()))

    def covering(self, start: int, end: int) -> tuple[int, int] | None:
        """The first and last token that overlap the characters from `start` up to `end`."""
        inside = np.flatnonzero((self.ends > start) & (self.starts < end))
        return (int(inside[0]), int(inside[-1])) if len(inside) else None


def cut_composed(text: str, cut: Callable[[str], Tokens]) -> Tokens:
    """Cut the composed (NFC) form, which models were trained on, and point the offsets back at `text`."""
    text = _UNREADABLE.sub(" ", text)
    if unicodedata.is_normalized("NFC", text):
        return cut(text)
    letters, starts, ends = [], [], []
    for match in _COMBINED.finditer(text):
        for letter in unicodedata.normalize("NFC", match[0]):
            letters.append(letter)
            starts.append(match.start())
            ends.append(match.end())
    tokens = cut("".join(letters))
    start_of, end_of = np.array([*starts, len(text)]), np.array([0, *ends])
    return replace(
        tokens,
        starts=start_of[tokens.starts],
        ends=end_of[tokens.ends],
        answer_ends=end_of[tokens.answer_ends],
    )


def windows(count: int, room: int, overlap: int) -> list[tuple[int, int]]:
    """The fewest equal ranges of at most `room` tokens that cover `count` and share at least `overlap`."""
    if count <= room:
        return [(0, count)]
    number = math.ceil((count - overlap) / (room - overlap))
    size = math.ceil((count - overlap) / number) + overlap
    starts = [index * (count - size) // (number - 1) for index in range(number)]
    return [(start, start + size) for start in starts]
