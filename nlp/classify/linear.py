"""The default method: a linear support vector machine on n-grams, one class against the rest.

Each n-gram is first scaled by how unevenly it falls on the two sides (Wang and Manning, 2012).
"""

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
_RATES = (0.25, 0.2, 0.15, 0.1, 0.05, 0.02, 0.01)  # Of each pass, for vectors of unit length.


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
    classes = targets(len(about.classes))
    counts = np.ones(len(labels), np.float32) @ matrix
    columns = np.flatnonzero(counts > (len(labels) >= _FEW_TEXTS))
    most = min(_MOST_NGRAMS, _MOST_WEIGHTS // len(classes))
    if len(columns) > most:
        columns = np.sort(columns[np.argsort(-counts[columns], kind="stable")[:most]])
    matrix, counts = matrix[:, columns], counts[columns]
    shares = np.repeat(1 / _norms(matrix), np.diff(matrix.indptr))

    def one_against_the_rest(target: int) -> tuple[np.ndarray, float]:
        proceed()
        inside = labels == target
        if inside.all() or not inside.any() or not len(columns):  # A small fold may lack a class.
            return np.zeros(len(columns), np.float32), 2 * inside.mean() - 1
        within = inside.astype(np.float32) @ matrix + 1
        without = counts - within + 2
        ratios = np.log(within / within.sum() * without.sum() / without)
        scales = _FLOOR + np.abs(ratios)
        values = scales[matrix.indices]
        values *= shares
        weights, bias = _descend(
            csr_array((values, matrix.indices, matrix.indptr), matrix.shape), inside, seed
        )
        return weights * scales + _NAIVE_SHARE * ratios, bias

    weights, biases = (
        np.array(each, np.float32) for each in zip(*map(one_against_the_rest, classes), strict=True)
    )
    return LinearClassifier(about, Vocabulary(vocabulary.keys[columns]), weights, biases), columns


def least_count(texts: int) -> int:
    """An n-gram in fewer texts than this is of no use to any fold."""
    return 1 + (texts >= 2 * _FEW_TEXTS)


def _descend(matrix: csr_array, inside: np.ndarray, seed: int) -> tuple[np.ndarray, float]:
    """Weights and a bias. A few passes of SGD score as LinearSVC does, in a fifth of its time."""
    from sklearn.linear_model import SGDClassifier

    energy = float(np.einsum("i,i", matrix.data, matrix.data, dtype=float)) / len(inside)
    cost = 0.04 * len(inside) ** 0.25  # More texts bear weaker regularisation.
    machine = SGDClassifier(
        "modified_huber",
        alpha=energy / cost / len(inside),
        learning_rate="constant",
        random_state=np.random.RandomState(seed),  # A number would shuffle every pass alike.
    )
    for rate in _RATES:
        machine.set_params(eta0=rate / energy).partial_fit(matrix, inside, classes=[False, True])
    return machine.coef_[0], machine.intercept_[0]


def _norms(matrix: csr_array) -> np.ndarray:
    return np.sqrt(np.diff(matrix.indptr) + 1, dtype=np.float32)
