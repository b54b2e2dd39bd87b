"""Turns a network's overconfident shares into chances of being right, fitted on held-out questions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nlp.core.checkpoint import damaged
from nlp.qa.spans import Decoded

_FALSE_ALARMS = 0.04  # The share of answerable questions that may be called unanswerable.


@dataclass(frozen=True)
class Calibration:
    """confidence = ceiling × (tempered share) × sigmoid(slope × evidence + shift).

    The defaults leave the network's own probabilities as they are.
    """

    sharpness: float = 1.0
    ceiling: float = 1.0
    slope: float = 1.0
    shift: float = 0.0
    threshold: float = 0.0  # Under this evidence the passage does not seem to hold the answer.
    questions: int = 0  # How many it was fitted on.

    def confidences(self, decoded: Decoded) -> np.ndarray:
        """For each candidate, the chance that it is exactly right."""
        return self._apply(_shares([decoded]), np.array([decoded.evidence]))[0, : len(decoded.candidates)]

    def _apply(self, shares: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        tempered = shares**self.sharpness
        present = 0.5 + 0.5 * np.tanh((self.slope * evidence + self.shift) / 2)
        return self.ceiling * present[:, None] * tempered / tempered.sum(1, keepdims=True)


def fit(answerable: Sequence[Decoded], exact: Sequence[bool], unanswerable: Sequence[Decoded]) -> Calibration:
    """Minimize the log loss of "the best answer is exactly right"."""
    from scipy.optimize import minimize

    everything = [*answerable, *unanswerable]
    shares, evidence = _shares(everything), np.array([decoded.evidence for decoded in everything])
    right = np.array([*exact, *[False] * len(unanswerable)])
    # Most questions that people ask do have an answer in their passage.
    weights = np.where(np.arange(len(right)) < len(exact), 1, 0.05 * len(exact) / max(len(unanswerable), 1))

    def loss(values: np.ndarray) -> float:
        best = Calibration(*values)._apply(shares, evidence)[:, 0].clip(1e-4, 1 - 1e-4)
        return float(-np.average(np.log(np.where(right, best, 1 - best)), weights=weights))

    bounds = [(0.1, 3), (0.05, 1), (0, 3), (-10, 10)]
    sharpness, ceiling, slope, shift = minimize(loss, [0.8, 0.9, 0.5, 1], bounds=bounds).x.round(4).tolist()
    threshold = round(float(np.quantile(evidence[: len(exact)], _FALSE_ALARMS)), 4)
    return Calibration(sharpness, ceiling, slope, shift, threshold, len(exact))


def read_calibration(folder: Path, config: dict[str, Any]) -> Calibration:
    try:
        calibration = Calibration(**config.get("calibration", {}))
        if all(map(math.isfinite, astuple(calibration))) and calibration.sharpness > 0:
            return calibration
    except TypeError:
        pass
    raise damaged(folder, "calibration")


def _shares(decodings: Sequence[Decoded]) -> np.ndarray:
    """The candidates' shares, padded to one width. The last column holds all other spans together."""
    table = np.zeros((len(decodings), max(len(decoded.candidates) for decoded in decodings) + 1))
    for row, decoded in zip(table, decodings, strict=True):
        row[: len(decoded.candidates)] = [candidate.share for candidate in decoded.candidates]
        row[-1] = max(1 - row.sum(), 0)
    return table
