"""Gradient-boosted trees on the most telling n-grams, with a random search for their settings."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy.sparse import csr_array, csr_matrix

from nlp.classify.budget import Budget
from nlp.classify.features import Vocabulary
from nlp.classify.linear import for_each_class, targets
from nlp.classify.predict import About, Classifier
from nlp.core import checkpoint
from nlp.core.device import cores

TREES = "trees.txt"

_MOST_ROUNDS, _PATIENCE, _MOST_TRIALS = 1_500, 40, 200
_INNER_FOLDS, _ENOUGH_ROWS = 4, 20_000
# The search tries the first of each before any other.
_CHOICES: dict[str, list[float]] = {
    "ngrams": [8_000, 4_000, 16_000],
    "learning_rate": [0.06, 0.03, 0.1],
    "num_leaves": [15, 7, 31, 63],
    "min_data_in_leaf": [5, 2, 10, 20],
    "feature_fraction": [0.05, 0.01, 0.02, 0.1],
    "lambda_l2": [3, 0.3, 1, 10, 30],
}

Choice = dict[str, Any]


class BoostedClassifier(Classifier):
    """The Shapley values of n-grams that the text lacks count towards the base."""

    attribution = "shapley"

    def __init__(self, about: About, vocabulary: Vocabulary, booster: lightgbm.Booster) -> None:
        super().__init__(about)
        self.vocabulary, self.booster = vocabulary, booster

    @classmethod
    def read(cls, folder: Path, about: About, checksum: object) -> "BoostedClassifier":
        vocabulary = Vocabulary.read(folder, checkpoint.read_tensors(folder))
        # LightGBM may end the process on a file that was cut short, so it sees only an intact one.
        if not (folder / TREES).is_file() or zlib.crc32(trees := (folder / TREES).read_bytes()) != checksum:
            raise checkpoint.damaged(folder, TREES)
        booster = lightgbm.Booster(model_str=trees.decode("ascii"))
        shape = booster.num_model_per_iteration(), booster.num_feature()
        if shape != (len(targets(len(about.classes))), len(vocabulary.keys)):
            raise checkpoint.mismatched(folder)
        return cls(about, vocabulary, booster)

    def save(self, folder: Path) -> dict[str, Any]:
        checkpoint.write_tensors(folder, {"ngrams": self.vocabulary.keys})
        (folder / TREES).write_bytes(trees := self.booster.model_to_string().encode("ascii"))
        sizes = {"ngrams": len(self.vocabulary.keys), "trees": self.booster.num_trees()}
        return {"method": "lightgbm", "sizes": sizes, "trees_checksum": zlib.crc32(trees)}

    def margins(self, cleaned: Sequence[str]) -> np.ndarray:
        return self.margins_of(self.vocabulary.matrix(cleaned))

    def margins_of(self, matrix: csr_array) -> np.ndarray:
        margins = self.booster.predict(_for_lightgbm(matrix), raw_score=True)
        return for_each_class(np.asarray(margins).reshape(matrix.shape[0], -1))

    def attribute(self, cleaned: str) -> tuple[np.ndarray, np.ndarray]:
        row = self.vocabulary.matrix([cleaned])
        values = self.booster.predict(row.toarray().astype(np.float32), pred_contrib=True, num_threads=1)
        values = np.asarray(values).reshape(-1, row.shape[1] + 1).T
        shared = self.vocabulary.share_out(cleaned, row.indices, values[row.indices])
        return for_each_class(values.sum(axis=0)), for_each_class(shared)


def search(
    matrix: csr_array, labels: np.ndarray, classes: int, folds: np.ndarray, seed: int, budget: Budget
) -> Choice:
    """The settings with the least cross-validated loss. It leaves time to fit them twice more."""
    rng, longest = np.random.default_rng(seed), 0.0
    trials: list[Choice] = []
    splits = []
    for fold in np.unique(folds)[: _INNER_FOLDS if len(labels) < _ENOUGH_ROWS else 1]:
        held = folds == fold
        columns = _most_telling(matrix[~held], labels[~held], int(max(_CHOICES["ngrams"])))
        splits.append([(matrix[rows][:, columns], labels[rows]) for rows in (~held, held)])
    while not trials or (len(trials) < _MOST_TRIALS and budget.spent() + 2 * longest < budget.seconds):
        started = budget.spent()
        choice: Choice = {name: values[0] for name, values in _CHOICES.items()}
        if trials:  # The best so far, with about half of its settings drawn anew.
            choice = min(trials, key=lambda trial: trial["loss"])
            choice = {
                n: v[rng.integers(len(v))] if rng.random() < 0.5 else choice[n] for n, v in _CHOICES.items()
            }
        boosters: list[lightgbm.Booster] = []
        for split in splits:
            training, held_out = (
                lightgbm.Dataset(_for_lightgbm(x[:, : choice["ngrams"]]), y) for x, y in split
            )
            # The first trial gives up early enough to leave time for a model.
            until = budget.seconds * (1 if trials else (len(boosters) + 1) / len(splits) / 3)
            boosters.append(_boost(choice, classes, training, _MOST_ROUNDS, seed, budget, until, held_out))
        loss = np.mean([min(booster.best_score["valid_0"].values()) for booster in boosters])
        rounds = int(np.mean([booster.best_iteration or _MOST_ROUNDS for booster in boosters]) * 1.15) + 1
        trials.append({**choice, "rounds": rounds, "loss": float(loss)})
        longest = max(longest, budget.spent() - started)
        budget.report(max(budget.spent() / budget.seconds, len(trials) / _MOST_TRIALS))
        if budget.stop.is_set():
            break
    return {**min(trials, key=lambda trial: trial["loss"]), "trials": len(trials)}


def fit(
    about: About, vocabulary: Vocabulary, matrix: csr_array, labels: np.ndarray, choice: Choice, seed: int
) -> tuple[BoostedClassifier, np.ndarray]:
    """The classifier, and the matrix's columns that it uses."""
    columns = _most_telling(matrix, labels, choice["ngrams"])
    training = lightgbm.Dataset(_for_lightgbm(matrix[:, columns]), labels)
    booster = _boost(choice, len(about.classes), training, choice["rounds"], seed, Budget(), np.inf)
    return BoostedClassifier(about, Vocabulary(vocabulary.keys[columns]), booster), columns


def _boost(
    choice: Choice,
    classes: int,
    training: lightgbm.Dataset,
    rounds: int,
    seed: int,
    budget: Budget,
    until: float,
    held_out: lightgbm.Dataset | None = None,
) -> lightgbm.Booster:
    def watch_clock(state: Any) -> None:
        if budget.stop.is_set() or budget.spent() > until:
            raise lightgbm.callback.EarlyStopException(state.iteration, state.evaluation_result_list)

    settings = {name: choice[name] for name in _CHOICES if name != "ngrams"} | {
        **({"objective": "binary"} if classes == 2 else {"objective": "multiclass", "num_class": classes}),
        "min_data_in_leaf": min(choice["min_data_in_leaf"], len(training.label) // 20 + 1),  # type: ignore[arg-type]
        "min_data_in_bin": 1,
        "enable_bundle": False,
        "force_col_wise": True,
        "deterministic": True,
        "num_threads": cores(len(training.label) // _ENOUGH_ROWS + 1),  # type: ignore[arg-type]
        "seed": seed,
        "verbosity": -1,
    }
    callbacks: list[Any] = (
        [watch_clock, lightgbm.early_stopping(_PATIENCE, verbose=False)] if held_out else []
    )
    return lightgbm.train(settings, training, rounds, [held_out] if held_out else None, callbacks=callbacks)


def _most_telling(matrix: csr_array, labels: np.ndarray, count: int) -> np.ndarray:
    """Columns by their largest chi-squared against any class, the largest first."""
    totals, best = np.bincount(matrix.indices, minlength=matrix.shape[1]), np.zeros(matrix.shape[1])
    for label in np.unique(labels):
        inside = labels == label
        expected = totals * inside.mean()
        seen = np.bincount(matrix[inside].indices, minlength=len(totals))
        best = np.maximum(best, (seen - expected) ** 2 / (expected + 1))
    return np.argsort(-best, kind="stable")[:count]


def _for_lightgbm(matrix: csr_array) -> Any:
    return csr_matrix(matrix, dtype=np.float32)
