"""Where a wrong answer went wrong, once someone has said what the right one is."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from nlp.qa.explain import Span, sentences_in
from nlp.qa.metrics import normalize
from nlp.qa.morphemes import JOINED, analyze
from nlp.qa.predict import Reader, Reading

Fault = Literal["none", "absent", "edges", "same sentence", "other sentence"]

_NOUNS = ("NNG", "NNP", "XR", "SN", "SL", "SH")
_MOST_PLACES, _REACH = 20, 300  # A text without full stops is cut this many characters from the answer.


@dataclass(frozen=True)
class Place:
    answer: Span
    sentence: Span
    clues: list[str]  # Those of the question that the sentence holds.


@dataclass(frozen=True)
class Diagnosis:
    fault: Fault
    clues: list[str]  # The question's nouns, verbs and adjectives.
    chosen: Place
    right: Place | None = None
    rank: int | None = None  # Of the right answer among the reader's candidates, from 1.
    alone: str | None = None  # What the reader answers when it is given only the right sentence.


def diagnose(reader: Reader, reading: Reading, right: str) -> Diagnosis:
    """Where `right` stands several times, the place that best fits the answer or the question is taken."""
    passage, best = reading.passage, reading.best
    clues = _content_words(reading.question)
    sentences = sentences_in(passage, 0, len(passage))

    def place(start: int, end: int) -> Place:
        around = [(start, end), *(span for span in sentences if span[0] < end and start < span[1])]
        low = max(min(span[0] for span in around), start - _REACH)
        high = min(max(span[1] for span in around), end + _REACH)
        words = _content_words(passage[low:high])
        held = [clue for clue in clues if clue in words or (len(clue) > 1 and clue in "".join(words))]
        return Place((start, end), (low, high), held)

    def overlaps(other: Place) -> bool:
        return other.answer[0] < best.end and best.start < other.answer[1]

    chosen, wording = place(best.start, best.end), normalize(right)
    if normalize(best.text) == wording:
        return Diagnosis("none", clues, chosen, chosen, 1)
    if not (places := [place(*span) for span in _occurrences(right, passage)]):
        return Diagnosis("absent", clues, chosen)
    found = max(places, key=lambda each: (overlaps(each), len(each.clues)))
    ranks = (n for n, each in enumerate(reading.decoded.candidates, 1) if normalize(each.text) == wording)
    rank = next(ranks, None)
    if overlaps(found) or found.sentence == chosen.sentence:
        return Diagnosis("edges" if overlaps(found) else "same sentence", clues, chosen, found, rank)
    alone = reader.ask(reading.question, passage[slice(*found.sentence)]).best.text
    return Diagnosis("other sentence", clues, chosen, found, rank, alone)


def _content_words(text: str) -> list[str]:
    """Verbs in their dictionary form, and nouns as whole words: Kiwi cuts 1호선 in different ways."""
    words: list[str] = []
    after_noun = False
    for form, tag, gap, *_ in analyze(unicodedata.normalize("NFC", text)):
        noun = tag in _NOUNS or (tag == "NNB" and after_noun and gap == JOINED)
        if noun and after_noun and gap == JOINED:
            words[-1] += form
        elif noun or tag in ("VV", "VA"):
            words.append(form if noun else f"{form}다")
        after_noun = noun
    return [word for word in dict.fromkeys(words) if word != "얼마"]


def _occurrences(answer: str, passage: str) -> list[Span]:
    """Whatever the spacing, the letter case and the Unicode form."""
    if not (letters := "".join(answer.split())):
        return []
    forms = (r"\s*".join(map(re.escape, unicodedata.normalize(form, letters))) for form in ("NFC", "NFD"))
    return [m.span() for m in islice(re.finditer("|".join(forms), passage, re.IGNORECASE), _MOST_PLACES)]
