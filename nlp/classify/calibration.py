"""From a model's raw margins to probabilities that come true as often as they say."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Calibration:
    """A class's score is `scale` times its margin, plus its offset. The probabilities are their softmax."""

    scale: float
    offsets: list[float]

    def scores(self, margins: np.ndarray) -> np.ndarray:
        return self.scale * margins + np.array(self.offsets)

    def probabilities(self, margins: np.ndarray) -> np.ndarray:
        scores = self.scores(margins)
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)


def calibrate(margins: np.ndarray, labels: np.ndarray, usual_scale: float) -> Calibration:
    """Maximum likelihood on held-out margins [examples, classes]. With few, it stays near the usual."""
    from scipy.optimize import minimize

    truth = labels[:, None] == np.arange(margins.shape[1])

    def of(values: np.ndarray) -> Calibration:
        return Calibration(float(usual_scale * np.exp(values[0])), values[1:].tolist())

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        chances = of(values).probabilities(margins)
        errors = chances - truth
        gradient = np.append(of(values).scale * (errors * margins).sum(), errors.sum(axis=0))
        return -np.log(chances[truth] + 1e-300).sum() + 2 * values @ values, gradient + 4 * values

    start = np.zeros(1 + margins.shape[1])
    return of(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(-5, 5)] * len(start)).x)
