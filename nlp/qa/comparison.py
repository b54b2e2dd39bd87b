"""Readers in a comparison, scored as `malnun qa eval` does. The questions on a passage resample together."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from nlp import qa
from nlp.core.comparable import (
    Comparable,
    Json,
    Metric,
    Scored,
    Suite,
    Tallies,
    bands,
    calibration_bins,
    numbered,
    phrase,
)
from nlp.core.errors import UserError
from nlp.core.paths import ASSETS
from nlp.qa import data
from nlp.qa.evaluation import answer_all
from nlp.qa.predict import Reader
from nlp.qa.stats import NO_QUESTION_WORD, question_word

_BATCH_QUESTIONS = 32
_SAMPLE = (
    "한글날이 10월 9일로 정해진 근거는?",
    "훈민정음은 1443년에 만들어져 1446년에 반포되었다. 처음에는 음력 9월 29일을 가갸날로 기념했으나, "
    "1940년에 안동에서 발견된 해례본의 기록에 따라 한글날은 양력 10월 9일로 정해졌다.",
)

Item = tuple[data.Example, bool]  # With whether its file has unanswerable questions, so readers may abstain.


def read(path: Path, max_characters: int | None) -> tuple[list[Item], list[str]]:
    dataset = data.read(path, max_characters)
    examples = [example for example in dataset.examples if example.answers]
    if not examples:
        raise UserError("No question in the file has an answer to score against.")
    may_abstain = any(example.unanswerable for example in examples)
    return [(example, may_abstain) for example in examples], dataset.warnings()


def suite(items: Sequence[Item], readers: Sequence[Reader]) -> Suite:
    examples = [example for example, _ in items]
    words = np.array([question_word(example.question) for example in examples])
    placed = np.array([example.start is not None for example in examples])
    positions = np.array([(example.start or 0) / len(example.passage) for example in examples])
    thirds = bands(
        positions, [1 / 3, 2 / 3], [phrase("First third"), phrase("Middle third"), phrase("Last third")]
    )
    answers = [example.answers[0] for example in examples]
    slices = {
        phrase("Question word"): {
            phrase("No question word") if word == NO_QUESTION_WORD else word: words == word
            for word, _ in Counter(words.tolist()).most_common()
        },
        phrase("Answer position"): {label: mask & placed for label, mask in thirds.items()},
        phrase("Kind of answer"): {
            phrase("Digits"): np.array([any(map(str.isdigit, answer)) for answer in answers]),
            phrase("Latin letters"): np.array([any(c.isascii() and c.isalpha() for c in a) for a in answers]),
            phrase("Three words or more"): np.array([len(answer.split()) > 2 for answer in answers]),
            phrase("Unanswerable"): np.array([example.unanswerable for example in examples]),
        },
        phrase("Characters in the passage"): bands(
            np.array([len(example.passage) for example in examples]), [400, 700], ["1–400", "401–700", "701+"]
        ),
    }
    groups = numbered([example.passage for example in examples])
    return Suite(items, groups, np.full(len(items), 1 / _BATCH_QUESTIONS), slices)


def score(items: Sequence[Item], readers: Sequence[Reader]) -> Iterator[Scored]:
    examples = [example for example, _ in items]
    # `answer_all` lets a reader abstain if it is handed an unanswerable question, which a batch may lack.
    if any(may_abstain for _, may_abstain in items):
        examples.append(data.Example("", "", _SAMPLE[1], _SAMPLE[0], ("",)))
    for reader in readers:
        started = time.perf_counter()
        outcomes = list(answer_all(reader, examples))[: len(items)]
        seconds = time.perf_counter() - started
        outputs = [
            {**vars(outcome.answer), "text": outcome.predicted, "f1": outcome.f1} for outcome in outcomes
        ]
        tallies = {
            "questions": np.ones(len(outcomes)),
            "exact_match": np.array([outcome.exact for outcome in outcomes], float),
            "f1": np.array([outcome.f1 for outcome in outcomes]),
        }
        stated = np.array([outcome.answer.confidence for outcome in outcomes])
        right = np.array([outcome.exact and bool(outcome.predicted) for outcome in outcomes])
        yield Scored(outputs, tallies, seconds, calibration_bins(stated, right))


def show(item: Item) -> Json:
    example, _ = item
    return {name: getattr(example, name) for name in ("id", "question", "passage", "answers", "start")}


def answer(reader: Reader, question: str, passage: str) -> Json:
    reading = reader.ask(question, passage, top=1)
    return {**vars(reading.best), "found": reading.found}


def _metric(key: str, label: str) -> Metric:
    def mean(sums: Tallies) -> np.ndarray:
        return 100 * sums[key] / sums["questions"]

    return Metric(key, label, "percent", of_sums=mean)


TASK = Comparable(
    load=qa.load,
    metrics=[_metric("f1", phrase("F1")), _metric("exact_match", phrase("Exact match"))],
    units=("questions", phrase("passages")),
    probe=[ASSETS / "examples" / "compare" / "qa.json"],
    sample=_SAMPLE,
    read=read,
    suite=suite,
    score=score,
    gains=lambda a, b: b["f1"] - a["f1"],
    show=show,
    answer=answer,
)
