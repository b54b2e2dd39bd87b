"""A reader's answers to a whole data set, scored one by one."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from nlp.core.comparable import calibration_bins, calibration_error
from nlp.core.errors import UserError
from nlp.qa import calibration
from nlp.qa.data import Example, mismatched
from nlp.qa.metrics import score
from nlp.qa.predict import Answer, Reader


@dataclass(frozen=True)
class Outcome:
    """`exact` and `f1` (0 to 1) mean something only if the example has answers."""

    example: Example
    answer: Answer
    found: bool
    predicted: str  # The answer's text, or "" if the reader abstained.
    exact: bool
    f1: float


@dataclass(frozen=True)
class Evaluation:
    outcomes: list[Outcome]
    seconds: float
    warnings: list[str]

    @property
    def exact_match(self) -> float:
        """From 0 to 100, as the official scorer reports it."""
        return 100 * fmean(outcome.exact for outcome in self.outcomes)

    @property
    def f1(self) -> float:
        return 100 * fmean(outcome.f1 for outcome in self.outcomes)

    @property
    def calibration_error(self) -> float:
        """The mean gap between stated confidence and exact match, from 0 to 1."""
        stated = np.array([outcome.answer.confidence for outcome in self.outcomes])
        right = np.array([outcome.exact and bool(outcome.predicted) for outcome in self.outcomes])
        return calibration_error(calibration_bins(stated, right))

    def as_json(self) -> dict[str, Any]:
        return {
            "exact_match": self.exact_match,
            "f1": self.f1,
            "questions": len(self.outcomes),
            "calibration_error": self.calibration_error,
            "seconds": self.seconds,
            "warnings": self.warnings,
        }


def answer_all(reader: Reader, examples: Sequence[Example], skip: int = 0) -> Iterator[Outcome]:
    """The reader may abstain only in a data set that has unanswerable questions, as SQuAD 2.0 does."""
    may_abstain = any(example.unanswerable for example in examples)
    examples = examples[skip:]
    readings = reader.ask_all(((example.question, example.passage) for example in examples), top=1)
    for example, reading in zip(examples, readings, strict=True):
        predicted = "" if may_abstain and not reading.found else reading.best.text
        result = score(predicted, example.answers or [""])
        yield Outcome(example, reading.best, reading.found, predicted, result.exact, result.f1)


def summarize(outcomes: Iterable[Outcome], warnings: Sequence[str] = ()) -> Evaluation:
    started = time.perf_counter()
    scored = [outcome for outcome in outcomes if outcome.example.answers]
    if not scored:
        raise UserError("No question in the file has an answer to score against.")
    return Evaluation(scored, time.perf_counter() - started, list(warnings))


def calibrate(reader: Reader, examples: Sequence[Example]) -> dict[str, float]:
    """Fit the reader's confidence on held-out examples, and return its scores on the answerable ones."""
    answerable = [example for example in examples if not example.unanswerable]
    unanswerable = [example for example in examples if example.unanswerable]
    unanswerable = unanswerable or mismatched(answerable, seed=0)[::4]
    positive, negative = (
        [reading.decoded for reading in reader.ask_all((e.question, e.passage) for e in part)]
        for part in (answerable, unanswerable)
    )
    scores = [score(d.candidates[0].text, e.answers) for d, e in zip(positive, answerable, strict=True)]
    exact = [each.exact for each in scores]
    # Too few questions would fit noise and call it calibrated.
    enough = len(answerable) >= 50
    reader.calibration = calibration.fit(positive, exact, negative) if enough else calibration.Calibration()
    return {"exact_match": 100 * fmean(exact), "f1": 100 * fmean(each.f1 for each in scores)}
