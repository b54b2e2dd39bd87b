"""The result of a comparison, from two models' scores on each example."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nlp.compare.bootstrap import LEAST_DIFFERING, Estimate, Verdict, estimate
from nlp.core.comparable import Comparable, Json, Scored, Suite, calibration_error, phrase
from nlp.core.errors import UserError

ALL = phrase("All examples")
_LISTED, _LISTED_IN_A_SLICE = 100, 25


@dataclass(frozen=True)
class Slice:
    heading: str
    label: str
    size: int
    metrics: list[Estimate]  # The main one first.
    fixed: int  # How many examples B does better on.
    broken: int
    most_fixed: list[int]  # Keys of `Comparison.examples`, the largest change first.
    most_broken: list[int]


@dataclass(frozen=True)
class Epoch:
    """One checkpoint of B's run, compared with A."""

    epoch: int
    estimate: Estimate
    answer: Json


@dataclass(frozen=True)
class Comparison:
    task: str
    a: Json  # Each model's card, with its `seconds` and `calibration` on this data.
    b: Json
    data: Json
    slices: list[Slice]  # The first holds all examples.
    examples: dict[int, Json]  # Each with its `gain` and the `outputs` of A and B.
    extras: Json = field(default_factory=dict)
    typed: Json | None = None  # One input, and the `answers` of A and B.
    epochs: list[Epoch] = field(default_factory=list)

    @property
    def metrics(self) -> list[Estimate]:
        return self.slices[0].metrics

    @property
    def difference(self) -> float:
        """B minus A on the main metric."""
        return self.metrics[0].difference

    @property
    def interval(self) -> tuple[float, float]:
        return self.metrics[0].interval

    @property
    def verdict(self) -> Verdict:
        return self.metrics[0].verdict

    @property
    def examples_needed(self) -> int | None:
        """Roughly how many examples would settle it four times in five, if the difference is real."""
        main = self.metrics[0]
        if main.verdict != "cannot tell" or main.differing < LEAST_DIFFERING or not main.difference:
            return None
        errors = (main.interval[1] - main.interval[0]) / (2 * 1.96) / abs(main.difference)
        needed = main.examples * ((1.96 + 0.84) * errors) ** 2
        return int(round(needed, 1 - int(math.log10(needed)))) if main.examples < needed < 1e6 else None

    def as_json(self) -> dict[str, Any]:
        slices = [{**vars(each), "metrics": [vars(m) for m in each.metrics]} for each in self.slices]
        return {
            "task": self.task,
            "metric": self.metrics[0].key,
            "difference": self.difference,
            "interval": list(self.interval),
            "verdict": self.verdict,
            "examples_needed": self.examples_needed,
            "metrics": slices[0]["metrics"],
            **vars(self),
            "slices": slices,
            "epochs": [{**vars(each), "estimate": vars(each.estimate)} for each in self.epochs],
        }


def joined(batches: Sequence[Scored]) -> Scored:
    tallies = {name: np.concatenate([each.tallies[name] for each in batches]) for name in batches[0].tallies}
    bins = [each.bins for each in batches if each.bins is not None]
    return Scored(
        [output for each in batches for output in each.outputs],
        tallies,
        sum(each.seconds for each in batches),
        np.sum(bins, axis=0) if bins else None,
    )


def slice_up(
    task: Comparable, suite: Suite, order: np.ndarray, a: Scored, b: Scored
) -> tuple[list[Slice], dict[int, Json]]:
    """`order` says which of the suite's examples were scored. Every slice is worked out now, once."""
    named = [("", ALL, np.ones(len(order), bool))] + [
        (heading, label, mask[order])
        for heading, masks in suite.slices.items()
        for label, mask in masks.items()
        if 0 < mask[order].sum() < len(order)
    ]
    estimates = estimate(
        task.metrics, a.tallies, b.tallies, suite.groups[order], [mask for *_, mask in named]
    )
    if not estimates[0]:
        raise UserError("There are too few examples to score.")
    gains = task.gains(a.tallies, b.tallies)
    ranked = np.lexsort((suite.costs[order], -np.abs(gains)))  # Of equal changes, the shortest first.
    slices = []
    shown: set[int] = set()
    for (heading, label, mask), metrics in zip(named, estimates, strict=True):
        fixed, broken = (ranked[(mask & (sign * gains > 0))[ranked]] for sign in (1, -1))
        most = _LISTED_IN_A_SLICE if heading else _LISTED
        listed = (order[fixed[:most]].tolist(), order[broken[:most]].tolist())
        if metrics:
            slices.append(Slice(heading, label, int(mask.sum()), metrics, len(fixed), len(broken), *listed))
            shown.update(fixed[:most].tolist(), broken[:most].tolist())
    examples = {
        int(order[row]): {
            **task.show(suite.examples[order[row]]),
            "gain": float(gains[row]),
            "outputs": [a.outputs[row], b.outputs[row]],
        }
        for row in sorted(shown)
    }
    return slices, examples


def measured(scored: Scored) -> Json:
    """A model's time, and how well its stated probabilities match what happened."""
    if scored.bins is None or not scored.bins[0].any():
        return {"seconds": scored.seconds, "calibration": None}
    counts, stated, happened = scored.bins[:, scored.bins[0] > 0]
    calibration = {
        "error": calibration_error(scored.bins),
        "counts": counts.astype(int).tolist(),
        "stated": (stated / counts).tolist(),
        "happened": (happened / counts).tolist(),
    }
    return {"seconds": scored.seconds, "calibration": calibration}
