"""What a data set holds: counts, lengths, question words, answer positions and nouns."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from nlp.core.tokenizers import okt_nouns
from nlp.qa.data import Dataset, Problem, spread
from nlp.qa.predict import Reader
from nlp.qa.tokens import cut_composed

PARTS = ("passages", "questions", "answers")
UNITS = ("characters", "words", "tokens")
NO_QUESTION_WORD = "none"
STOP_WORDS = "것 수 등 그 이 때 중 및 후 년 월 일 위 더 또 이후 때문 대한 위해 통해 대해 또한 다른 그녀"

_QUESTION_WORDS = {
    "누구": "누구|누가|누굴|누군",
    "언제": "언제",
    "어디": "어디|어딘|어딜|어딨",
    "몇·얼마": "몇|얼마|며칠",
    "왜": r"(?<![가-힣])왜(?![구군란적관국])|어째서",
    "어떻게": "어떻|어땠|어때",
    "어느·어떤": "어느|어떤|어떠한|무슨",
    "무엇": "무엇|무얼|뭐|뭘|뭔",
    **{word: rf"\b{word}\b" for word in ("when", "where", "why", "how", "what", "which")},
    "who": r"\bwho(?:m|se)?\b",
}
_QUESTION_WORD = re.compile("|".join(f"({pattern})" for pattern in _QUESTION_WORDS.values()), re.IGNORECASE)
_NOUN_PASSAGES = 1_000  # Okt reads about 50,000 characters a second.


@dataclass(frozen=True)
class Statistics:
    articles: int
    lengths: dict[str, dict[str, list[int]]]  # By part, then by unit. A shared passage counts once.
    overflowing: float  # The share of questions whose passage needs more than one window.
    question_words: dict[str, int]
    positions: list[float]  # Where each answer starts, from 0 at its passage's start to 1 at the end.
    problems: list[Problem]

    @property
    def counts(self) -> dict[str, int]:
        return {"articles": self.articles, **{part: len(self.lengths[part]["words"]) for part in PARTS}}

    def as_json(self) -> dict[str, Any]:
        return {
            **self.counts,
            "lengths": {
                part: {unit: _summary(values) for unit, values in units.items()}
                for part, units in self.lengths.items()
            },
            "overflowing": self.overflowing,
            "question_words": self.question_words,
            "answers_by_tenth": np.histogram(self.positions, 10, (0, 1))[0].tolist(),
            "problems": [asdict(problem) for problem in self.problems],
        }


def describe(dataset: Dataset, reader: Reader) -> Statistics:
    """Tokens and windows are those of `reader`."""
    lengths: dict[str, dict[str, list[int]]] = {part: {unit: [] for unit in UNITS} for part in PARTS}

    def measure(part: str, text: str, tokens: int) -> None:
        for unit, count in zip(UNITS, (len(text), len(text.split()), tokens), strict=True):
            lengths[part][unit].append(count)

    seen, overflowing, positions = set(), 0, []
    for example in dataset.examples:
        told, asked = reader.tokens(example.passage), cut_composed(example.question, reader.cut)
        if example.passage not in seen:
            seen.add(example.passage)
            measure("passages", example.passage, len(told))
        measure("questions", example.question, len(asked))
        overflowing += len(told) + len(asked) > reader.room
        if example.start is not None:
            first, last = told.covering(example.start, example.start + len(example.answers[0])) or (1, 0)
            measure("answers", example.answers[0], last - first + 1)
            positions.append(example.start / len(example.passage))
    return Statistics(
        articles=len({example.title for example in dataset.examples}),
        lengths=lengths,
        overflowing=overflowing / len(dataset.examples),
        question_words=dict(Counter(question_word(e.question) for e in dataset.examples).most_common()),
        positions=positions,
        problems=dataset.problems,
    )


def question_word(question: str) -> str:
    """The first one. Most of KorQuAD's questions have none, and end in a noun and 은? or 는?."""
    match = _QUESTION_WORD.search(unicodedata.normalize("NFC", question))
    return list(_QUESTION_WORDS)[match.lastindex - 1] if match and match.lastindex else NO_QUESTION_WORD


def count_nouns(dataset: Dataset) -> Counter[str]:
    """Okt's nouns in the passages, or in a thousand of them spread over a larger file."""
    one_each = list({example.passage: example for example in dataset.examples}.values())
    return Counter(noun for e in spread(one_each, _NOUN_PASSAGES) for noun in okt_nouns(e.passage[:3_000]))


def top_nouns(nouns: Counter[str], stop_words: Iterable[str], count: int) -> dict[str, int]:
    stopped = {unicodedata.normalize("NFC", word) for word in stop_words}
    return dict([pair for pair in nouns.most_common(count + len(stopped)) if pair[0] not in stopped][:count])


def _summary(values: list[int]) -> dict[str, float] | None:
    if not values:
        return None
    low, median, high, most = np.percentile(values, [0, 50, 95, 100], method="nearest").tolist()
    return {"min": low, "median": median, "mean": round(float(np.mean(values)), 1), "p95": high, "max": most}
