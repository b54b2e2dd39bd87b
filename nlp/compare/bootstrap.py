"""The paired bootstrap: both models are scored on the same resamples of whole groups of examples."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np

from nlp.core.comparable import Metric, Tallies

Verdict = Literal["better", "worse", "cannot tell"]

RESAMPLES = 1_000
# Five coin tosses all fall one way once in 16 tries, so five differences can never reach the 5% level.
LEAST_DIFFERING = 6
_DRAWS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """A metric for both models. `difference` is B minus A, and `interval` is its 95% interval."""

    key: str
    label: str
    unit: str
    a: float
    b: float
    difference: float
    interval: tuple[float, float]
    verdict: Verdict  # Of B.
    examples: int
    groups: int
    differing: int  # Groups on which the models' scores differ.


def estimate(
    metrics: Sequence[Metric],
    a: Tallies,
    b: Tallies,
    groups: np.ndarray,
    masks: Sequence[np.ndarray],
    seed: int = 0,
) -> list[list[Estimate]]:
    """For each mask over the examples, an estimate of each metric that is defined there."""
    groups = np.unique(groups, return_inverse=True)[1]
    count, names = int(groups.max()) + 1, list(a)
    # A's tallies, then what B adds to them: in float32 a small difference of two large sums would be lost.
    columns = np.array([a[name] for name in names] * 2, float)
    columns[len(names) :] = np.array([b[name] for name in names], float) - columns[: len(names)]
    by_group = np.empty((len(masks), len(columns), count), np.float32)
    for sums, mask in zip(by_group, masks, strict=True):
        sums[:] = [np.bincount(groups, column * mask, count) for column in columns]
    # One product with the draws serves every mask and metric.
    flat = by_group.reshape(-1, count).T
    resampled = np.concatenate([draws @ flat for draws in _draws(count, seed)]).T
    resampled = resampled.reshape(len(masks), len(columns), RESAMPLES)

    def of_sums(metric: Metric, sums: np.ndarray) -> np.ndarray:
        """[2, n] for A and B, from [columns, n]."""
        assert metric.of_sums
        first, added = sums.astype(float).reshape(2, len(names), -1)
        return np.array(
            [metric.of_sums(dict(zip(names, each, strict=True))) for each in (first, first + added)]
        )

    def of_rows(metric: Metric, rows: np.ndarray, draws: np.ndarray) -> np.ndarray:
        assert metric.of_rows
        weights = draws[:, groups[rows]]
        return np.array([metric.of_rows({name: t[name][rows] for name in names}, weights) for t in (a, b)])

    def estimates(number: int, mask: np.ndarray) -> Iterator[Estimate]:
        totals = columns[:, mask].sum(axis=1, keepdims=True)
        unequal = np.asarray(by_group[number, len(names) :].any(axis=0))
        for metric in metrics:
            rows = mask if metric.only is None else mask & (a[metric.only] > 0)
            present = np.flatnonzero(np.bincount(groups[rows]))
            if not len(present):
                continue
            if metric.of_rows:
                whole = of_rows(metric, rows, np.ones((1, count)))
                scores = np.hstack([of_rows(metric, rows, draws) for draws in _draws(count, seed)])
                differing = unequal[present].sum()
            else:
                whole, scores = of_sums(metric, totals), of_sums(metric, resampled[number])
                changed = present[unequal[present]]
                differing = np.count_nonzero(np.diff(of_sums(metric, by_group[number][:, changed]), axis=0))
            # A resample that misses every example of a small slice says nothing about it.
            differences = (scores[1] - scores[0])[resampled[number].any(axis=0)]
            if np.isfinite(whole).all():
                counts = (int(rows.sum()), len(present), int(differing))
                yield _estimate(metric, whole[0, 0], whole[1, 0], differences, *counts)

    with np.errstate(invalid="ignore", divide="ignore"):
        return [list(estimates(number, mask)) for number, mask in enumerate(masks)]


def tail(groups: int) -> float:
    """The share of resamples outside each end of the interval: 2.5%, and less for few groups.

    Plain percentiles are too narrow on a small sample, by the same factor as z is against Student's t.
    """
    if groups < LEAST_DIFFERING:
        return 0.0
    z, freedom = NormalDist().inv_cdf(0.975), groups - 1
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return NormalDist().cdf(-t * math.sqrt(groups / freedom))


def _estimate(
    metric: Metric, a: float, b: float, differences: np.ndarray, examples: int, groups: int, differing: int
) -> Estimate:
    ordered = np.sort(np.append(differences[np.isfinite(differences)], b - a))
    outside = max(round(tail(groups) * (len(ordered) + 1)) - 1, 0)
    low, high = float(ordered[outside]), float(ordered[-1 - outside])
    if differing < LEAST_DIFFERING:
        low, high = min(low, 0.0), max(high, 0.0)
    if not differing and a == b:
        low = high = 0.0
    # Resampled sums are float32, so an end that is truly 0 may miss it by a rounding error.
    low, high = (0.0 if abs(end) < 1e-9 * max(abs(a), 1) else end for end in (low, high))
    verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else "cannot tell"
    scores = (float(a), float(b), float(b - a))
    return Estimate(
        metric.key, metric.label, metric.unit, *scores, (low, high), verdict, examples, groups, differing
    )


def _draws(groups: int, seed: int) -> Iterator[np.ndarray]:
    """How often each resample draws each group, [resamples, groups], a few resamples at a time."""
    generator = np.random.default_rng(seed)
    step = max(_DRAWS_AT_ONCE // groups, 8)
    for start in range(0, RESAMPLES, step):
        size = min(step, RESAMPLES - start)
        draws = np.empty((size, groups), np.float32)
        for counts, drawn in zip(draws, generator.integers(groups, size=draws.shape), strict=True):
            counts[:] = np.bincount(drawn, minlength=groups)
        yield draws
