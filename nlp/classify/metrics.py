"""How good a classifier's predictions are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlp.classify.data import Dataset, label_key
from nlp.classify.predict import Classifier
from nlp.core.comparable import calibration_bins, calibration_error
from nlp.core.errors import UserError


@dataclass(frozen=True)
class ClassScores:
    label: str
    examples: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Scores:
    examples: int
    accuracy: float
    f1: float  # The mean over the classes that occur or were predicted.
    calibration_error: float  # The mean gap between the stated confidence and the share that is right.
    classes: list[ClassScores]
    confusion: list[list[int]]  # [true class][predicted class]

    def headline(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("examples", "accuracy", "f1", "calibration_error")}


@dataclass(frozen=True, eq=False)
class Predicted:
    """Some `rows` of a data set, with their true `labels` and a model's `probabilities`."""

    classes: list[str]
    rows: np.ndarray
    labels: np.ndarray
    probabilities: np.ndarray

    def choices(self, threshold: float | None = None, target: int = 1) -> np.ndarray:
        """The likeliest class. With a threshold: `target` if it reaches that, or else the likeliest other."""
        if threshold is None:
            return self.probabilities.argmax(axis=1)
        weighed = self.probabilities.copy()
        weighed[:, target] = np.where(weighed[:, target] >= threshold, 2, -1)
        return weighed.argmax(axis=1)

    def scores(self, threshold: float | None = None, target: int = 1) -> Scores:
        size, chosen = len(self.classes), self.choices(threshold, target)
        confusion = np.bincount(self.labels * size + chosen, minlength=size * size).reshape(size, size)
        right, true, named = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
        f1 = 2 * right / np.maximum(true + named, 1)
        columns = true, right / np.maximum(named, 1), right / np.maximum(true, 1), f1
        bins = calibration_bins(self.probabilities.max(axis=1), self.choices() == self.labels)
        return Scores(
            examples=len(chosen),
            accuracy=float(right.sum() / len(chosen)),
            f1=float(f1[true + named > 0].mean()),
            calibration_error=calibration_error(bins),
            classes=[
                ClassScores(*row) for row in zip(self.classes, *(c.tolist() for c in columns), strict=True)
            ],
            confusion=confusion.tolist(),
        )

    def curve(self, target: int, thresholds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The precision and the recall of one class at each threshold."""
        chances, inside = self.probabilities[:, target], self.labels == target
        named, right = (
            len(some) - np.sort(some).searchsorted(thresholds) for some in (chances, chances[inside])
        )
        return np.where(named, right / np.maximum(named, 1), 1), right / max(inside.sum(), 1)


def matched(labels: Sequence[str], classifier: Classifier) -> list[int | None]:
    """Which of the model's classes each label means, if any.

    A label is a class's name, or its number if the model's names are no numbers themselves.
    """
    places = {label_key(name): place for place, name in enumerate(classifier.classes)}
    if not any(name.lstrip("-").isdecimal() for name in places):
        numbers = {str(place): place for place in range(len(places))}
        places |= numbers if all(label_key(label) in numbers for label in labels) else {}
    for place, name in enumerate(classifier.classes):
        places.setdefault(label_key(classifier.about.names.get(name, name)), place)
    found = [places.get(label_key(label)) for label in labels]
    if found.count(None) * 2 > len(found):
        raise UserError(
            "The file's labels ({labels}) are not the model's classes ({classes}).",
            labels=", ".join(labels[:10]),
            classes=", ".join(classifier.classes[:10]),
        )
    return found


def predict_labelled(classifier: Classifier, dataset: Dataset) -> Predicted:
    """A label that the model does not know becomes one more class, which it never predicts."""
    found = matched(dataset.classes, classifier)
    unknown = [label for label, place in zip(dataset.classes, found, strict=True) if place is None]
    classes = [*classifier.classes, *unknown]
    places = [
        classes.index(label) if p is None else p for label, p in zip(dataset.classes, found, strict=True)
    ]
    probabilities = np.pad(classifier.probabilities(dataset.texts), [(0, 0), (0, len(unknown))])
    return Predicted(classes, np.arange(len(dataset.texts)), np.array(places)[dataset.labels], probabilities)
