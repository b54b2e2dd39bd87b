"""Classifiers in a comparison. Copies of a text resample together."""

import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from nlp import classify
from nlp.classify import data
from nlp.classify.metrics import matched
from nlp.classify.predict import Classifier, shown
from nlp.core.comparable import (
    Comparable,
    Metric,
    Scored,
    Suite,
    Tallies,
    bands,
    calibration_bins,
    phrase,
)
from nlp.core.duplicates import same_groups
from nlp.core.paths import ASSETS
from nlp.core.tables import read_table

_BATCH_CHARACTERS = 10_000
_MOST_CLASSES = 12  # That get a slice. The mean F1 is given up to this many, too.


@dataclass(frozen=True)
class Item:
    text: str
    label: str
    labels: tuple[str, ...] = field(repr=False)  # All that its file has.


def read(path: Path, max_characters: int | None) -> tuple[list[Item], list[str]]:
    dataset = data.read(read_table(path, max_characters))
    labels = tuple(dataset.classes)
    items = [Item(text, labels[n], labels) for text, n in zip(dataset.texts, dataset.labels, strict=True)]
    return items, list(map(str, dataset.warnings))


def suite(items: Sequence[Item], classifiers: Sequence[Classifier]) -> Suite:
    labels = tuple(dict.fromkeys(label for own in {item.labels: 0 for item in items} for label in own))
    texts, given = [item.text for item in items], np.array([item.label for item in items])
    lengths = np.array(list(map(len, texts)))
    slices = {
        phrase("Class"): {
            label: given == label for label, _ in Counter(given.tolist()).most_common(_MOST_CLASSES)
        },
        phrase("Characters in the text"): bands(lengths, [15, 40, 100], ["0–15", "16–40", "41–100", "101+"]),
        phrase("What the text holds"): {
            phrase("Digits"): np.array([bool(re.search(r"\d", text)) for text in texts]),
            phrase("Latin letters"): np.array([bool(re.search("[A-Za-z]", text)) for text in texts]),
        },
    }
    examples = [Item(item.text, item.label, labels) for item in items]
    return Suite(examples, same_groups(texts), (lengths + 10) / _BATCH_CHARACTERS, slices)


def score(items: Sequence[Item], classifiers: Sequence[Classifier]) -> Iterator[Scored]:
    labels = items[0].labels
    for classifier in classifiers:
        places = dict(zip(labels, matched(labels, classifier), strict=True))
        started = time.perf_counter()
        chances = classifier.probabilities(item.text for item in items)
        seconds = time.perf_counter() - started
        chosen, sureness, true = (
            chances.argmax(axis=1),
            chances.max(axis=1),
            np.array([i.label for i in items]),
        )
        right = chosen == np.array([places[item.label] for item in items])
        few = len(labels) <= _MOST_CLASSES
        tallies = {"texts": np.ones(len(items)), "right": right * 1.0, "few": np.full(len(items), float(few))}
        for label in labels if few else ():
            tallies[f"right {label}"] = (right & (true == label)) * 1.0
            tallies[f"seen {label}"] = (true == label) * 1.0 + (chosen == places[label])
        outputs = [
            {"text": classifier.classes[place], "chance": chance, "right": is_right}
            for place, chance, is_right in zip(
                chosen.tolist(), sureness.tolist(), right.tolist(), strict=True
            )
        ]
        tallies["sureness"] = np.where(right, sureness, -sureness)
        yield Scored(outputs, tallies, seconds, calibration_bins(sureness, right))


def mean_f1(sums: Tallies) -> np.ndarray:
    labels = [name.removeprefix("seen ") for name in sums if name.startswith("seen ")]
    right, seen = (np.array([sums[f"{kind} {label}"] for label in labels]) for kind in ("right", "seen"))
    return (2 * right / np.maximum(seen, 1)).sum(axis=0) / (seen > 0.5).sum(axis=0)


TASK = Comparable(
    load=classify.load,
    metrics=[
        Metric("accuracy", phrase("Accuracy"), of_sums=lambda sums: sums["right"] / sums["texts"]),
        Metric("f1", phrase("Mean F1"), of_sums=mean_f1, only="few"),
    ],
    units=("texts", phrase("different texts")),
    probe=[ASSETS / "examples" / "compare" / "classify.csv"],
    sample=("배우들은 훌륭한데 이야기가 끝까지 힘을 못 쓴다", ""),
    read=read,
    suite=suite,
    score=score,
    gains=lambda a, b: (b["sureness"] - a["sureness"]) * (a["right"] != b["right"]),
    show=lambda item: {"text": item.text, "right": item.label},
    answer=lambda classifier, text, _: shown(classifier, text),
)
