"""Scores against people's similarity ratings and against lists of analogies.

Words are looked up as the file spells them, in any letter case. An item with an unknown word is skipped.
"""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from nlp.core.errors import UserError
from nlp.core.files import display_name, read_lines
from nlp.vectors.predict import WordVectors

RatedPair = tuple[str, str, float]
Analogy = tuple[str, str, str, str]


@dataclass(frozen=True)
class SimilarityReport:
    spearman: float | None  # None if too few pairs are in the vocabulary.
    scored: int
    total: int
    examples: list[tuple[RatedPair, float]] = field(repr=False)  # Each scored pair with its cosine.

    def report(self) -> dict[str, Any]:
        return {"spearman": self.spearman, "scored": self.scored, "total": self.total}


@dataclass(frozen=True)
class AnalogyReport:
    accuracy: float | None
    scored: int
    total: int
    examples: list[tuple[Analogy, str]] = field(repr=False)  # Each scored analogy with the model's answer.

    def report(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy, "scored": self.scored, "total": self.total}


def read_test(path: str | Path) -> tuple[list[RatedPair], list[Analogy]]:
    """Lines of `word, word, rating` or of `a b c d`. Comments start with # or :. A header is skipped."""
    pairs: list[RatedPair] = []
    analogies: list[Analogy] = []
    problem = None
    for line, text in enumerate(read_lines(path), 1):
        text = unicodedata.normalize("NFC", text).strip()
        separator = next((each for each in "\t;|," if each in text), " ")
        cells = [cell.strip() for cell in next(csv.reader([text], delimiter=separator), []) if cell.strip()]
        if not cells or text[0] in "#:":
            continue
        ratings = [(at, rating) for at, rating in enumerate(map(_number, cells)) if rating is not None]
        if len(cells) == 3 and ratings:
            at, rating = ratings[-1]
            first, second = cells[:at] + cells[at + 1 :]
            pairs.append((first, second, rating))
        elif len(cells) == 4 and not pairs:
            analogies.append((cells[0], cells[1], cells[2], cells[3]))
        else:
            problem = problem or line
            if pairs or len(analogies) > 1:
                problem = line
                break
            continue
        problem = None
    if not (problem or pairs or analogies):
        raise UserError("{name} is empty.", name=display_name(path))
    if not pairs and any(None not in map(_number, column) for column in zip(*analogies[1:], strict=True)):
        raise UserError(
            "{name} has four columns, with numbers in one. Keep only the two words and the rating.",
            name=display_name(path),
        )
    if problem:
        raise UserError(
            "Line {line} of {name} is neither two words and a rating nor the four words of an analogy.",
            line=problem,
            name=display_name(path),
        )
    return pairs, [] if pairs else analogies


def _number(cell: str) -> float | None:
    plain = unicodedata.normalize("NFKC", cell).replace(",", ".")
    return float(plain) if re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d{1,2})?", plain) else None


def score_similarity(model: WordVectors, pairs: Sequence[RatedPair]) -> SimilarityReport:
    known = [(pair, numbers) for pair in pairs if (numbers := _numbers(model, pair[:2]))]
    examples = [(pair, float(model.unit[a] @ model.unit[b])) for pair, (a, b) in known]
    correlation = spearman([pair[2] for pair, _ in examples], [cosine for _, cosine in examples])
    return SimilarityReport(correlation, len(examples), len(pairs), examples)


def score_analogies(model: WordVectors, analogies: Sequence[Analogy]) -> AnalogyReport:
    known = [(analogy, numbers) for analogy in analogies if (numbers := _numbers(model, analogy))]
    rows = np.array([numbers for _, numbers in known], np.int64).reshape(-1, 4)
    answers: list[int] = []
    for start in range(0, len(rows), 128):
        asked = rows[start : start + 128, :3]
        a, b, c = model.unit[asked.T]
        cosines = (b - a + c) @ model.unit.T
        np.put_along_axis(cosines, asked, -np.inf, axis=1)
        answers += cosines.argmax(axis=1).tolist()
    examples = [(analogy, model.words[answer]) for (analogy, _), answer in zip(known, answers, strict=True)]
    accuracy = float(np.mean(rows[:, 3] == answers)) if answers else None
    return AnalogyReport(accuracy, len(examples), len(analogies), examples)


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """The correlation of the ranks, where ties share theirs."""
    a, b = _centred_ranks(first), _centred_ranks(second)
    spread = math.sqrt((a @ a) * (b @ b))
    return float(a @ b / spread) if spread else None


def _centred_ranks(values: Sequence[float]) -> np.ndarray:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - sizes / 2)[groups] - len(values) / 2


def _numbers(model: WordVectors, words: Iterable[str]) -> list[int]:
    """Empty unless every word is known."""
    numbers = [model.numbers.get(word, model.numbers.get(word.lower(), -1)) for word in words]
    return [] if -1 in numbers else numbers
