"""The default method: a linear support vector machine on n-grams, one class against the rest.

Each n-gram is first scaled by how unevenly it falls on the two sides (Wang and Manning, 2012).
"""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from nlp.classify.features import Vocabulary
from nlp.classify.predict import About, Classifier
from nlp.core import checkpoint

USUAL_SCALE = 3.0

_MOST_NGRAMS = 1_300_000  # With two classes these take under 8 MB.
_MOST_WEIGHTS = 20_000_000
_FEW_TEXTS = 2_000  # With fewer, even an n-gram that occurs once is kept.
_FLOOR = 0.2  # The scale of an n-gram that falls evenly.
_NAIVE_SHARE = 0.035  # A little of naive Bayes in each weight steadies those of rare n-grams.


class LinearClassifier(Classifier):
    """A margin is the bias plus the weights of the text's n-grams, over the root of their number."""

    attribution = "exact"

    def __init__(self, about: About, vocabulary: Vocabulary, weights: np.ndarray, biases: np.ndarray) -> None:
        """`weights` is [classes, n-grams], but one row serves two classes."""
        super().__init__(about)
        self.vocabulary, self.biases = vocabulary, biases
        self.weights = np.ascontiguousarray(weights.T)

    @classmethod
    def read(cls, folder: Path, about: About) -> "LinearClassifier":
        tensors = checkpoint.read_tensors(folder)
        vocabulary, rows = Vocabulary.read(folder, tensors), len(targets(len(about.classes)))
        weights, biases = (tensors.get(name, np.zeros(0)) for name in ("weights", "biases"))
        if weights.shape != (rows, len(vocabulary.keys)) or biases.shape != (rows,):
            raise checkpoint.mismatched(folder)
        return cls(about, vocabulary, weights, biases)

    def save(self, folder: Path) -> dict[str, Any]:
        tensors = {"ngrams": self.vocabulary.keys, "weights": self.weights.T, "biases": self.biases}
        checkpoint.write_tensors(folder, tensors, "float16")
        return {"method": "linear", "sizes": {"ngrams": len(self.weights), "classes": len(self.classes)}}

    def margins(self, cleaned: Sequence[str]) -> np.ndarray:
        return self.margins_of(self.vocabulary.matrix(cleaned))

    def margins_of(self, matrix: csr_array) -> np.ndarray:
        return for_each_class(matrix @ self.weights / _norms(matrix)[:, None] + self.biases)

    def attribute(self, cleaned: str) -> tuple[np.ndarray, np.ndarray]:
        row = self.vocabulary.matrix([cleaned])
        parts = self.weights[row.indices].astype(float) / _norms(row)
        shared = self.vocabulary.share_out(cleaned, row.indices, parts)
        return for_each_class(parts.sum(axis=0) + self.biases), for_each_class(shared)


def targets(classes: int) -> range:
    return range(1, 2) if classes == 2 else range(classes)


def for_each_class(margins: np.ndarray) -> np.ndarray:
    """With two classes, the second one's margin is learned and the first one's is 0."""
    return np.concatenate([np.zeros_like(margins), margins], axis=-1) if margins.shape[-1] == 1 else margins


def fit(
    about: About,
    vocabulary: Vocabulary,
    matrix: csr_array,
    labels: np.ndarray,
    seed: int,
    proceed: Callable[[], None] = lambda: None,
) -> tuple[LinearClassifier, np.ndarray]:
    """The classifier, and the matrix's columns that it uses. `proceed` is called before each class."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    classes = targets(len(about.classes))
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = np.flatnonzero(counts > (len(labels) >= _FEW_TEXTS))
    most = min(_MOST_NGRAMS, _MOST_WEIGHTS // len(classes))
    columns = np.sort(columns[np.argsort(-counts[columns], kind="stable")[:most]])
    matrix, counts = matrix[:, columns], counts[columns]
    weights, biases = np.zeros((len(classes), len(columns)), np.float32), np.zeros(len(classes), np.float32)
    for row, target in enumerate(classes):
        proceed()
        inside = labels == target
        if inside.all() or not inside.any() or not len(columns):  # A small fold may lack a class.
            biases[row] = 2 * inside.mean() - 1
            continue
        within = np.bincount(matrix[inside].indices, minlength=len(columns)) + 1
        without = counts - within + 2
        ratios = np.log(within / within.sum() * without.sum() / without)
        scales = _FLOOR + np.abs(ratios)
        values = scales.astype(np.float32)[matrix.indices]
        values /= np.repeat(_norms(matrix), np.diff(matrix.indptr))
        cost = 0.04 * len(labels) ** 0.25  # More texts bear weaker regularisation.
        machine = LinearSVC(
            C=cost * len(labels) / float(np.square(values).sum()), dual=True, tol=0.2, random_state=seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            machine.fit(csr_array((values, matrix.indices, matrix.indptr), matrix.shape), inside)
        weights[row], biases[row] = machine.coef_[0] * scales + _NAIVE_SHARE * ratios, machine.intercept_[0]
    return LinearClassifier(about, Vocabulary(vocabulary.keys[columns]), weights, biases), columns


def _norms(matrix: csr_array) -> np.ndarray:
    return np.sqrt(np.diff(matrix.indptr) + 1, dtype=np.float32)
