"""A corpus as training examples: some input words, and the words to predict from them."""

from dataclasses import dataclass

import numpy as np

from nlp.vectors.data import END, Corpus


@dataclass(frozen=True)
class Examples:
    """Rows of word numbers, padded with END."""

    inputs: np.ndarray  # [examples, most inputs]
    targets: np.ndarray  # [examples, most targets]
    places: np.ndarray  # [examples]: where in the corpus the centre word, or the pair, stands

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: slice | np.ndarray) -> "Examples":
        return Examples(self.inputs[rows], self.targets[rows], self.places[rows])


def from_windows(tokens: np.ndarray, places: np.ndarray, reach: np.ndarray, method: str) -> Examples:
    """One example for each token with a neighbour. Skip-gram predicts the window, CBOW its centre."""
    window = int(reach.max(initial=1))
    offsets = np.delete(np.arange(-window, window + 1), window)
    edged = np.pad(tokens, window, constant_values=END)
    sentences = np.cumsum(edged == END)
    centres = np.arange(len(tokens))[:, None] + window
    within = (sentences[centres + offsets] == sentences[centres]) & (np.abs(offsets) <= reach[:, None])
    around = np.where(within, edged[centres + offsets], END)
    sides = (around, tokens[:, None]) if method == "cbow" else (tokens[:, None], around)
    return Examples(*sides, places)[(tokens != END) & (around != END).any(axis=1)]


def from_pairs(corpus: Corpus, method: str) -> Examples:
    """Skip-gram takes a pair's inputs one at a time, and CBOW its targets."""
    assert corpus.inputs_per_pair is not None
    rows, start = [], 0
    for end, split in zip(np.flatnonzero(corpus.tokens == END), corpus.inputs_per_pair, strict=True):
        inputs, targets = np.split(corpus.tokens[start:end], [split])
        if method == "cbow":
            rows += [(inputs, target, start) for target in targets[:, None]]
        else:
            rows += [(word, targets, start) for word in inputs[:, None]]
        start = int(end) + 1
    all_inputs, all_targets, places = zip(*rows, strict=True)
    return Examples(_padded(all_inputs), _padded(all_targets), np.array(places))


def _padded(rows: tuple[np.ndarray, ...]) -> np.ndarray:
    table = np.full((len(rows), max(map(len, rows))), END, np.int32)
    for slot, row in zip(table, rows, strict=True):
        slot[: len(row)] = row
    return table
