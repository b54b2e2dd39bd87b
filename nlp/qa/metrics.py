"""Exact match and F1, as KorQuAD's official scorer computes them."""

from __future__ import annotations

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

_JAMO = re.compile("[\u1100-\u11ff]+")
_CLEANING = {
    **dict.fromkeys(map(ord, string.punctuation)),
    **dict.fromkeys(map(ord, "'\"《》<>〈〉()‘’"), " "),
}


@dataclass(frozen=True)
class Score:
    """One answer against the right one, with the working. Shares run from 0 to 1."""

    predicted: str  # Both as normalized.
    right: str
    shared: int  # Characters in both, counted with repeats and without spaces.
    precision: float
    recall: float
    f1: float

    @property
    def exact(self) -> bool:
        return self.predicted == self.right


def normalize(answer: str) -> str:
    """Quotes and brackets become spaces, other ASCII punctuation goes, and letters are lower-cased."""
    # The scorer assumes composed Hangul: decomposed text would be counted by its jamo.
    composed = _JAMO.sub(lambda match: unicodedata.normalize("NFC", match[0]), answer)
    return " ".join(composed.translate(_CLEANING).lower().split())


def score(predicted: str, answers: Sequence[str]) -> Score:
    """The score against whichever right answer suits the prediction best."""
    scores = (_compare(normalize(predicted), normalize(answer)) for answer in answers)
    return max(scores, key=lambda each: (each.exact, each.f1))


def _compare(predicted: str, right: str) -> Score:
    ours, theirs = Counter(predicted.replace(" ", "")), Counter(right.replace(" ", ""))
    shared = (ours & theirs).total()
    if not shared:
        agreed = float(predicted == right)  # Both say that there is no answer.
        return Score(predicted, right, 0, agreed, agreed, agreed)
    precision, recall = shared / ours.total(), shared / theirs.total()
    return Score(predicted, right, shared, precision, recall, 2 * precision * recall / (precision + recall))
