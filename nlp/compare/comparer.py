"""Runs two models over a data set, a batch at a time, and remembers what it has worked out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nlp.compare.bootstrap import Estimate
from nlp.compare.cards import card, trained_on
from nlp.compare.checkpoints import Checkpoint, require_epochs, require_same_task
from nlp.compare.data import Data
from nlp.compare.recent import Recent
from nlp.compare.results import Comparison, Epoch, joined, measured, slice_up
from nlp.compare.tasks import comparable
from nlp.core.comparable import Json, Scored, Suite

MOST_EPOCHS = 20


@dataclass(frozen=True)
class Progress:
    done: int
    total: int  # 0 while the models load.


class Comparer:
    """`load` returns a checkpoint's model. No model is kept here, only scores."""

    def __init__(self, load: Callable[[Checkpoint], Any]) -> None:
        self._load = load
        self._scores: Recent[list[Scored]] = Recent(12)
        self._comparisons: Recent[Comparison] = Recent(24)
        self._estimates: Recent[Estimate] = Recent(500)

    def compare(
        self,
        a: Checkpoint,
        b: Checkpoint,
        data: Data,
        stop: Callable[[], bool] = lambda: False,
        extras: bool = True,
    ) -> Iterator[Progress | Comparison]:
        """Yields progress, and last the result. After a stop, that covers a random part of the data."""
        require_same_task(a, b)
        task, keys = comparable(a.task), (a.key(), b.key())
        whole_key = (keys, a.name, b.name, data)
        if known := self._comparisons.get(whole_key):
            yield known
            return
        yield Progress(0, 0)
        models: Sequence[Any] = [self._load(a), self._load(b)]
        if task.align:
            models = task.align(*models)
        suite = task.suite(data.examples, models)
        batches = _batches(suite)
        # Aligned models' scores depend on their partner. Any other model's serve again against a new one.
        score_keys = [(key, data.digest, task.align and frozenset(keys)) for key in keys]
        scores = {key: list(self._scores.get(key) or []) for key in score_keys}
        by_key, done = dict(zip(score_keys, models, strict=True)), 0
        for number, batch in enumerate(batches):
            if missing := [key for key in scores if len(scores[key]) == number]:
                if number and stop():
                    batches = batches[:number]
                    break
                yield Progress(done, len(suite.examples))
                examples, needed = [suite.examples[row] for row in batch], [by_key[key] for key in missing]
                if not number:  # A model's first call starts its tokenizer, which is no part of its speed.
                    list(task.score([min(examples, key=lambda example: len(str(example)))], needed))
                for key, scored in zip(missing, task.score(examples, needed), strict=True):
                    scores[key].append(scored)
                    self._scores.put(key, scores[key])
            done += len(batch)
        first, second = (joined(scores[key][: len(batches)]) for key in score_keys)
        cards = {"A": card(a), "B": card(b)}
        facts = {
            "name": data.name,
            "examples": done,
            "total": len(suite.examples),
            "skipped": suite.skipped,
            "unit": task.units[0],
            "resampled": task.units[1],
            "warnings": data.warnings,
            "trained_on": [side for side, own in cards.items() if trained_on(own, data.name)],
        }
        result = Comparison(
            a.task,
            {**cards["A"], **measured(first)},
            {**cards["B"], **measured(second)},
            facts,
            *slice_up(task, suite, np.concatenate(batches), first, second),
        )
        if extras:
            result = replace(result, extras=task.extras(*models))
            if done == len(suite.examples):
                self._comparisons.put(whole_key, result)
        yield result

    def answers(self, a: Checkpoint, b: Checkpoint, text: str, context: str = "") -> Json:
        """One input through both models."""
        require_same_task(a, b)
        answers = [comparable(a.task).answer(self._load(each), text, context) for each in (a, b)]
        return {"text": text, "context": context, "answers": answers}

    def epochs(
        self,
        a: Checkpoint,
        b: Checkpoint,
        data: Data,
        text: str,
        context: str = "",
        stop: Callable[[], bool] = lambda: False,
    ) -> Iterator[Progress | Epoch]:
        """Each checkpoint of B's run against A, with its answer to one input. A long run is thinned out."""
        found = list(require_epochs(b).items())
        chosen = np.unique(np.linspace(0, len(found) - 1, MOST_EPOCHS).round().astype(int))
        for done, (number, checkpoint) in enumerate(found[index] for index in chosen):
            yield Progress(done, len(chosen))
            answer = comparable(b.task).answer(self._load(checkpoint), text, context)
            key = (a.key(), checkpoint.key(), data.digest)
            if (estimate := self._estimates.get(key)) is None:
                *_, result = self.compare(a, checkpoint, data, stop, extras=False)
                assert isinstance(result, Comparison)
                if result.data["examples"] < result.data["total"]:
                    return
                self._estimates.put(key, estimate := result.metrics[0])
            yield Epoch(number, estimate, answer)
            if stop():
                return


def _batches(suite: Suite) -> list[np.ndarray]:
    """Whole groups in a shuffled order, so that a comparison that is stopped has seen a fair sample."""
    places = np.random.default_rng(0).permutation(suite.groups.max() + 1)[suite.groups]
    order = np.argsort(places, kind="stable")
    spent = np.cumsum(suite.costs[order]) - suite.costs[order]
    return np.split(order, np.flatnonzero(np.diff(spent.astype(int))) + 1)
