"""What every classifier does alike: clean the text, state probabilities, and show its reasons."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from nlp.classify.calibration import Calibration
from nlp.classify.cleaning import clean, spread, traced
from nlp.core.blocks import in_blocks

Attribution = Literal["exact", "shapley", "occlusion"]

BLOCK_CHARACTERS = 100_000


@dataclass(frozen=True)
class About:
    """The part of config.json that all methods have."""

    classes: list[str]
    cleaning: tuple[str, ...]
    calibration: Calibration | None = None
    text_column: str = "text"
    label_column: str = "label"
    names: dict[str, str] = field(default_factory=dict)  # What to call a class such as "1" on the page.


@dataclass(frozen=True)
class Prediction:
    """`score` is ln(P(toward) / P(against)), and equals `base` plus the sum of the `contributions`.

    With two classes, `toward` is always the second. With more, it is the likeliest and `against` the next.
    """

    label: str
    probabilities: dict[str, float]
    calibrated: bool
    toward: str
    against: str
    score: float
    base: float
    contributions: list[float]  # One for each character of the text.
    attribution: Attribution


class Classifier(ABC):
    """Safe to call from many threads."""

    attribution: Attribution

    def __init__(self, about: About) -> None:
        self.about, self.classes = about, about.classes

    @abstractmethod
    def margins(self, cleaned: Sequence[str]) -> np.ndarray:
        """[texts, classes], before calibration."""

    @abstractmethod
    def attribute(self, cleaned: str) -> tuple[np.ndarray, np.ndarray]:
        """One text's margins [classes], and each character's part in them [characters, classes]."""

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the model's files. Returns what config.json needs beside `about`."""

    @property
    def calibration(self) -> Calibration:
        return self.about.calibration or Calibration(1, [0] * len(self.classes))

    def predict(self, text: str) -> Prediction:
        """One text, with the reasons."""
        cleaned, sources = traced(text, self.about.cleaning)
        margins, parts = self.attribute(cleaned)
        scores, chances = self.calibration.scores(margins), self.calibration.probabilities(margins)
        toward, against = (1, 0) if len(scores) == 2 else np.argsort(-scores, kind="stable")[:2]
        pushes = self.calibration.scale * (parts[:, [toward]] - parts[:, [against]])
        contributions = spread(pushes, sources[:, 0], sources[:, 1], len(text))[:, 0]
        score = float(scores[toward] - scores[against])
        return Prediction(
            label=self.classes[chances.argmax()],
            probabilities=dict(zip(self.classes, chances.tolist(), strict=True)),
            calibrated=self.about.calibration is not None,
            toward=self.classes[toward],
            against=self.classes[against],
            score=score,
            base=score - float(contributions.sum()),
            contributions=contributions.tolist(),
            attribution=self.attribution,
        )

    def stream(self, texts: Iterable[str]) -> Iterator[np.ndarray]:
        """The probabilities of each text in turn, a block [texts, classes] at a time."""
        for block in in_blocks((clean(text, self.about.cleaning) for text in texts), BLOCK_CHARACTERS):
            yield self.calibration.probabilities(self.margins(block))

    def probabilities(self, texts: Iterable[str]) -> np.ndarray:
        return np.concatenate([np.zeros((0, len(self.classes))), *self.stream(texts)])


def shown(classifier: Classifier, text: str) -> dict[str, Any]:
    """A prediction with all that a view needs to draw it."""
    prediction = classifier.predict(text)
    return {
        **vars(prediction),
        "contributions": np.round(prediction.contributions, 5).tolist(),
        "text": prediction.label,
        "characters": list(text),
        "names": classifier.about.names,
    }
