"""From the scores of each window's spans to the passage's best answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlp.qa.metrics import normalize
from nlp.qa.tokens import LONGEST_ANSWER, Tokens

_CONSIDERED = 40


@dataclass(frozen=True)
class Candidate:
    """`share` is the probability of this wording, wherever it stands, given that there is an answer."""

    text: str
    start: int
    end: int
    share: float


@dataclass(frozen=True, eq=False)
class Decoded:
    candidates: list[Candidate]
    evidence: float  # The log-odds that the passage holds an answer, before calibration.
    starts: np.ndarray  # For each token, the probability that the answer starts there.
    ends: np.ndarray


def decode(
    passage: str, tokens: Tokens, windows: Sequence[tuple[int, int]], odds: Sequence[np.ndarray]
) -> Decoded:
    """`odds[n][i, w]` is the log-odds of window n's span from i to i + w against "not in this window".

    That common yardstick makes windows comparable. A span that two windows see counts once, at its best.
    """
    count = len(tokens)
    lasts = np.arange(count)[:, None] + np.arange(LONGEST_ANSWER)
    merged = np.full(lasts.shape, -np.inf)
    for (low, high), window in zip(windows, odds, strict=True):
        np.maximum(merged[low:high], window, out=merged[low:high], where=lasts[low:high] < high)
    peak = merged.max()
    shares = np.exp(merged - peak)
    total = shares.sum()
    shares /= total

    flat = shares.ravel()
    top = np.argpartition(-flat, _CONSIDERED - 1)[:_CONSIDERED]
    wordings: dict[str, Candidate] = {}
    for index in top[np.argsort(-flat[top], kind="stable")].tolist():
        first, width = divmod(index, LONGEST_ANSWER)
        if first + width >= count:
            continue
        start, end = _tidy(passage, int(tokens.starts[first]), int(tokens.answer_ends[first + width]))
        if start < end:
            key = normalize(passage[start:end])
            best = wordings.get(key, Candidate(passage[start:end], start, end, 0.0))
            wordings[key] = Candidate(best.text, best.start, best.end, best.share + float(flat[index]))
    return Decoded(
        candidates=sorted(wordings.values(), key=lambda candidate: -candidate.share),
        evidence=float(peak + np.log(total)),
        starts=shares.sum(1),
        ends=np.bincount(lasts.ravel(), flat)[:count],
    )


def _tidy(passage: str, start: int, end: int) -> tuple[int, int]:
    """Some tokenizers count the space before a word as part of it."""
    text = passage[start:end]
    return end - len(text.lstrip()), start + len(text.rstrip())
