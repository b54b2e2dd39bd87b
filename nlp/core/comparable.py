"""What a task provides so that two of its checkpoints can be compared.

A task joins by defining a `Comparable` called TASK in `nlp/<task>/comparison.py`. It scores examples one by
one; intervals, verdicts, caches and reports are written once, in `nlp.compare`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

Tallies = dict[str, np.ndarray]  # Numbers with one entry an example, or their sums with one a resample.
Json = dict[str, Any]

_BINS = 10


@dataclass(frozen=True)
class Metric:
    """Higher is better. It is a function `of_sums` of the tallies or, like a correlation, `of_rows`."""

    key: str
    label: str
    unit: Literal["share", "percent", "plain"] = "share"  # 0 to 1, 0 to 100, or no percentage at all.
    of_sums: Callable[[Tallies], Any] | None = None
    # (tallies, how often each resample draws each example [resamples, examples]) -> [resamples]
    of_rows: Callable[[Tallies, np.ndarray], np.ndarray] | None = None
    only: str | None = None  # A tally that is 1 for the examples that this metric is about.


@dataclass(frozen=True)
class Suite:
    """The examples that the models will be scored on. Each array has one entry an example."""

    examples: Sequence[Any]
    groups: np.ndarray  # Examples of one group, such as the questions on one passage, are resampled together.
    costs: np.ndarray  # A batch costs 1. Progress is told, and a stop is heeded, between batches.
    slices: Mapping[str, Mapping[str, np.ndarray]]  # Masks, by heading and then by label.
    skipped: int = 0  # Examples that these models cannot be scored on.


@dataclass(frozen=True)
class Scored:
    """One model's results on some examples."""

    outputs: list[Any]
    tallies: Tallies
    seconds: float  # In the model itself.
    bins: np.ndarray | None = None  # From `calibration_bins`, if the model states probabilities.


@dataclass(frozen=True)
class Comparable:
    load: Callable[[str | Path, str], Any]  # (model, device)
    metrics: Sequence[Metric]  # The first that has examples is the main one.
    units: tuple[str, str]  # What examples and groups are called, in the plural.
    probe: Sequence[Path]  # The built-in data set.
    sample: tuple[str, str]  # A text and a context for `answer`.
    read: Callable[[Path, int | None], tuple[list[Any], list[str]]]  # (file, limit) -> examples, warnings
    suite: Callable[[Sequence[Any], Sequence[Any]], Suite]  # (examples, models)
    score: Callable[[Sequence[Any], Sequence[Any]], Iterator[Scored]]  # (examples, models), one a model
    gains: Callable[[Tallies, Tallies], np.ndarray]  # How much better B did on each example than A.
    show: Callable[[Any], Json]  # An example, for the task's view. Outputs are JSON already.
    answer: Callable[[Any, str, str], Json]  # (model, typed text, context such as a passage)
    # For models that must be put on equal terms first, such as a shared vocabulary.
    align: Callable[[Any, Any], tuple[Any, Any]] | None = None
    extras: Callable[[Any, Any], Json] = field(default=lambda a, b: {})  # Of the models as aligned.


def phrase(english: str) -> str:
    """Marks a label as one that the page's catalogue must translate."""
    return english


def calibration_bins(stated: np.ndarray, happened: np.ndarray) -> np.ndarray:
    """[3, bins]: for each tenth of stated probability, the count and the sums of `stated` and `happened`."""
    bins = np.minimum(stated * _BINS, _BINS - 1).astype(np.intp)
    return np.array([np.bincount(bins, weights, _BINS) for weights in (None, stated, happened)], float)


def calibration_error(bins: np.ndarray) -> float:
    """The mean gap between the stated probability and how often it came true, from 0 to 1."""
    counts, stated, happened = bins
    return float(np.abs(stated - happened).sum() / counts.sum())


def bands(values: np.ndarray, bounds: Sequence[float], labels: Sequence[str]) -> dict[str, np.ndarray]:
    """Slices by size: each label but the last takes the values up to its bound."""
    band = np.searchsorted(bounds, values)
    return {label: band == number for number, label in enumerate(labels)}


def numbered(keys: Sequence[Any]) -> np.ndarray:
    """A number for each key, the same for equal keys."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
