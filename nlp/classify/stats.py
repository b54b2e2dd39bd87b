"""What a labelled table holds, class by class."""

from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from nlp.classify.cleaning import clean
from nlp.classify.data import Dataset

_SAMPLE_CHARACTERS = 1_000_000
_WORDS = 10


@dataclass(frozen=True)
class ClassFacts:
    label: str
    examples: int
    lengths: list[int]  # In characters: the 5th, 25th, 50th, 75th and 95th percentile.
    words: list[
        tuple[str, int, int]
    ]  # Each with the sampled texts that hold it, in this class and in others.


def describe(dataset: Dataset, steps: tuple[str, ...], most_classes: int) -> list[ClassFacts]:
    """The largest classes. A word is telling if its log-odds are many standard errors above the rest's."""
    lengths, sizes = np.array(list(map(len, dataset.texts))), np.bincount(dataset.labels)
    sample = np.random.default_rng(0).permutation(len(lengths))[:: lengths.sum() // _SAMPLE_CHARACTERS + 1]
    counter = CountVectorizer(binary=True, lowercase=False, token_pattern=r"\w+")
    # The last text gives the vocabulary a word even if the others hold none.
    counts = counter.fit_transform([*(clean(dataset.texts[row], steps) for row in sample), "_"])[:-1]
    words, totals, facts = counter.get_feature_names_out(), counts.sum(axis=0).A1, []
    for label in np.sort(np.argsort(-sizes, kind="stable")[:most_classes]):
        inside = dataset.labels[sample] == label
        here = counts[inside].sum(axis=0).A1
        cells = np.array([here, inside.sum() - here, totals - here, (~inside).sum() - totals + here]) + 0.5
        strength = np.log(cells[0] * cells[3] / cells[1] / cells[2]) / np.sqrt((1 / cells).sum(axis=0))
        best = [at for at in np.argsort(-strength, kind="stable")[:_WORDS] if strength[at] > 0 and here[at]]
        facts.append(
            ClassFacts(
                dataset.classes[label],
                int(sizes[label]),
                np.percentile(lengths[dataset.labels == label], [5, 25, 50, 75, 95]).astype(int).tolist(),
                [(words[at], int(here[at]), int(totals[at] - here[at])) for at in best],
            )
        )
    return facts
