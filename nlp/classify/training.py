"""Training by any method: split the rows, fit, calibrate and score on held-out ones, and save."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nlp.classify import linear, store
from nlp.classify.budget import Budget, OutOfTime
from nlp.classify.calibration import calibrate
from nlp.classify.cleaning import clean
from nlp.classify.data import Dataset, deal, require_classes
from nlp.classify.features import Vocabulary
from nlp.classify.metrics import Predicted
from nlp.classify.predict import About
from nlp.classify.settings import Settings
from nlp.core import checkpoint, sources
from nlp.core.device import choose_device
from nlp.core.errors import UserError
from nlp.core.schedule import Schedule

SEARCH_MINUTES = 3

_MANY_ROWS = 30_000  # From here on, one held-out fold gives scores that are steady enough.
_VALIDATION_FOLDS, _MOST_VALIDATION_ROWS = 12, 2_000


def train_classifier(
    dataset: Dataset, out: Path, settings: Settings, schedule: Schedule, budget: Budget | None = None
) -> Predicted:
    """Returns the held-out predictions. `budget` brings a stop button and a progress bar."""
    budget = budget or Budget()
    budget.minutes = schedule.minutes or (SEARCH_MINUTES if settings.method == "lightgbm" else None)
    run = _Run(dataset, settings, schedule.seed, budget)
    if settings.method == "transformer":
        classifier, predicted = run.transformer(out, schedule)
    elif settings.method == "lightgbm":
        classifier, predicted = run.boosted()
    else:
        classifier, predicted = run.linear(every_fold=len(dataset.texts) < _MANY_ROWS)
    if os.environ.get("RANK", "0") == "0":
        with checkpoint.staged(out) as stage:
            store.write(stage, classifier, run.training, predicted.scores().headline())
    return predicted


def cross_validate(dataset: Dataset, budget: Budget | None = None) -> Predicted:
    """Every row's probabilities, from a linear model that has not seen it."""
    return _Run(dataset, Settings(), 0, budget or Budget()).linear(every_fold=True, refit=False)[1]


class _Run:
    def __init__(self, dataset: Dataset, settings: Settings, seed: int, budget: Budget) -> None:
        require_classes(dataset)
        self.dataset, self.settings, self.seed, self.budget = dataset, settings, seed, budget
        steps = settings.steps
        self.labels, self.texts = dataset.labels, [clean(text, steps) for text in dataset.texts]
        if not any(text.strip() for text in self.texts):
            raise UserError("The cleaning steps leave nothing of the texts. Switch some of them off.")
        self.folds = deal(dataset.texts, self.labels, seed)
        self.about = About(dataset.classes, settings.steps, None, dataset.text_column, dataset.label_column)
        self.training = {
            "method": settings.method,
            "file": dataset.table.name,
            "rows": len(self.texts),
            "seed": seed,
        }

    def linear(self, every_fold: bool, refit: bool = True) -> tuple[Any, Predicted]:
        vocabulary, matrix = Vocabulary.learn(self.texts, linear.least_count(len(self.texts)))

        def fit(rows: Any) -> Any:
            proceed = self.budget.proceed
            return linear.fit(self.about, vocabulary, matrix[rows], self.labels[rows], self.seed, proceed)

        folds = np.unique(self.folds)[: None if every_fold else 1]
        return self._fit_folds(fit, matrix, folds, linear.USUAL_SCALE, refit, self.budget.report)

    def boosted(self) -> tuple[Any, Predicted]:
        from nlp.classify import boosted

        vocabulary, matrix = Vocabulary.learn(self.texts, linear.least_count(len(self.texts)))
        seen = self.folds > 0  # The search never sees the fold that gives the scores.
        choice = boosted.search(
            matrix[seen], self.labels[seen], len(self.about.classes), self.folds[seen], self.seed, self.budget
        )
        self.training["search"] = choice

        def fit(rows: Any) -> Any:
            return boosted.fit(self.about, vocabulary, matrix[rows], self.labels[rows], choice, self.seed)

        return self._fit_folds(fit, matrix, np.array([0]), 1, not self.budget.over(), lambda share: None)

    def transformer(self, out: Path, schedule: Schedule) -> tuple[Any, Predicted]:
        import torch

        from nlp.classify import transformer

        settings, device = self.settings, choose_device(schedule.device)
        base = settings.base or transformer.usual_base(self.texts)
        torch.manual_seed(self.seed)  # For the new head.
        folder = sources.with_weights(sources.locate(base, store.TASK), base)
        classifier = transformer.TransformerClassifier(folder, self.about, device, settings.max_length, True)
        self.training |= {
            "base": sources.public_name(base),
            "epochs": schedule.epochs,
            "minutes": schedule.minutes,
        }
        self.training |= {"batch_size": settings.batch_size, "learning_rate": settings.learning_rate}
        # A slice of the training rows picks the epoch and calibrates, so the scored fold does neither.
        slices = max(_VALIDATION_FOLDS, len(self.texts) // _MOST_VALIDATION_ROWS)
        seen, held = np.flatnonzero(self.folds > 0), np.flatnonzero(self.folds == 0)
        validating = (
            deal([self.dataset.texts[row] for row in seen], self.labels[seen], self.seed, slices) == 0
        )

        def part(rows: np.ndarray) -> tuple[list[str], np.ndarray]:
            return [self.texts[row] for row in rows], self.labels[rows]

        def write(folder: Path, metrics: dict[str, float]) -> None:
            store.write(folder, classifier, self.training, metrics)

        parts = part(seen[~validating]), part(seen[validating])
        transformer.fine_tune(classifier, *parts, out, settings, schedule, self.budget, write)
        best = store.read(out, device)
        return best, self._predicted(held, best.calibration.probabilities(best.margins(part(held)[0])))

    def _fit_folds(
        self,
        fit: Callable[[Any], Any],
        matrix: Any,
        folds: np.ndarray,
        usual_scale: float,
        refit: bool,
        report: Callable[[float], object],
    ) -> tuple[Any, Predicted]:
        """Fit without each fold in turn, then on all rows. When time is up, the last model is kept."""
        rows, margins = [], []
        try:
            for fold in folds:
                classifier, columns = fit(self.folds != fold)
                rows.append(np.flatnonzero(self.folds == fold))
                margins.append(classifier.margins_of(matrix[rows[-1]][:, columns]))
                report(len(rows) / (len(folds) + refit))
            if refit:
                classifier, _ = fit(slice(None))
        except OutOfTime:
            if not rows:
                raise
            self.training["ended_early"] = True
        held, all_margins = np.concatenate(rows), np.concatenate(margins)
        calibration = calibrate(all_margins, self.labels[held], usual_scale)
        classifier.about = replace(self.about, calibration=calibration)
        return classifier, self._predicted(held, calibration.probabilities(all_margins))

    def _predicted(self, rows: np.ndarray, probabilities: np.ndarray) -> Predicted:
        order = np.argsort(rows)
        return Predicted(self.about.classes, rows[order], self.labels[rows[order]], probabilities[order])
