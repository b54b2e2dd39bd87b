"""Spacers in a comparison: every space is removed from correct lines, as `malnun spacing eval` does."""

import re
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from nlp import spacing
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
from nlp.core.files import display_name
from nlp.core.paths import ASSETS
from nlp.spacing.corpus import read_sentences
from nlp.spacing.gaps import find_gaps
from nlp.spacing.metrics import Scores, count_lines
from nlp.spacing.predict import Spacer
from nlp.spacing.rules import WordList

_BATCH_CHARACTERS = 100_000
_CONTENTS = {
    phrase("Digits"): re.compile(r"\d"),
    phrase("Latin letters"): re.compile("[A-Za-z]"),
    phrase("Brackets or quotes"): re.compile("[(\\[\"'‘“《〈「]"),
}


def read(path: Path, max_characters: int | None) -> tuple[list[str], list[str]]:
    rows = read_sentences(path, max_characters)
    lines = [line for row in rows if (line := " ".join(row.split()))]
    if not any(" " in line for line in lines) or re.match(r'\{\s*("|$)', lines[0]):
        raise UserError("{name} is not correctly spaced text, one sentence a line.", name=display_name(path))
    return lines, []


def suite(lines: Sequence[str], spacers: Sequence[Spacer]) -> Suite:
    lengths = np.array([len(line) for line in lines])
    holds = {
        label: np.array([pattern.search(line) is not None for line in lines])
        for label, pattern in _CONTENTS.items()
    }
    slices = {
        phrase("Characters in the line"): bands(lengths, [20, 40, 100], ["1–20", "21–40", "41–100", "101+"]),
        phrase("Contents"): {**holds, phrase("None of these"): ~np.any(list(holds.values()), axis=0)},
    }
    # A line that stands twice in the file is not two pieces of evidence.
    return Suite(lines, numbered(lines), lengths / _BATCH_CHARACTERS, slices)


def score(lines: Sequence[str], spacers: Sequence[Spacer]) -> Iterator[Scored]:
    text = "\n".join(lines)
    gaps = find_gaps(text.replace(" ", ""))
    correct = gaps.typed_in(find_gaps(text))
    for spacer in spacers:
        started = time.perf_counter()
        probabilities, ruled = spacer.probabilities(gaps, "fix", WordList())
        guess = probabilities > 0.5
        outputs = gaps.write(guess).split("\n")
        seconds = time.perf_counter() - started
        bins = calibration_bins(probabilities[~ruled], correct[~ruled])
        yield Scored(outputs, count_lines(gaps, correct, guess), seconds, bins)


def gains(a: Tallies, b: Tallies) -> np.ndarray:
    return a["spaces_missed"] + a["false_spaces"] - b["spaces_missed"] - b["false_spaces"]


def answer(spacer: Spacer, text: str, context: str) -> Json:
    result = spacer.apply(text)
    pieces = (text[start:end] for start, end in pairwise([*result.offsets, len(text)]))
    return {
        "text": result.text,
        "characters": [piece.rstrip() + "\n" * ("\n" in piece) for piece in pieces],
        "probabilities": [round(probability, 4) for probability in result.probabilities],
        "spaced": result.spaced,
    }


def _metric(key: str, label: str) -> Metric:
    """The formulas of `Scores` work on arrays of counts as they do on one count."""
    return Metric(key, label, of_sums=lambda sums: getattr(Scores(**sums), key))  # type: ignore[arg-type]


TASK = Comparable(
    load=spacing.load,
    metrics=[
        _metric("accuracy", phrase("Accuracy")),
        _metric("f1", phrase("Space F1")),
        _metric("precision", phrase("Precision")),
        _metric("recall", phrase("Recall")),
        _metric("line_accuracy", phrase("Whole lines right")),
    ],
    units=("lines", phrase("lines")),
    probe=[ASSETS / "examples" / "compare" / "spacing.txt"],
    sample=("그건네가할수있는만큼만해보고안되면내일다시얘기해보는게어때", ""),
    read=read,
    suite=suite,
    score=score,
    gains=gains,
    show=lambda line: {"text": line},
    answer=answer,
)
