"""The counts that GloVe fits: how often two words stand near each other, the nearer the more."""

from collections import Counter

import numpy as np

from nlp.vectors.data import END, Corpus

CELL = np.dtype([("row", np.int32), ("column", np.int32), ("count", np.float32)])
FIRST_SQUARES = 0.01  # Where AdaGrad's sums of squared gradients start.
EMPTY = 0.1

_FEW_WORDS = 500


def cooccurrences(corpus: Corpus, window: int) -> np.ndarray:
    """The cells with row <= column that GloVe is to fit. A word at distance d counts 1/d.

    GloVe skips empty cells. In a small corpus the others are nearly all 1, and which words never meet is
    most of what there is to learn, so there an empty cell counts as EMPTY.
    """
    if corpus.inputs_per_pair is None:
        cells = _from_windows(corpus, window)
    else:
        cells = _from_pairs(corpus.tokens, corpus.inputs_per_pair)
    words = len(corpus.words)
    if words > _FEW_WORDS:
        return cells
    counts = np.triu(np.full((words, words), EMPTY), 1)
    counts[cells["row"], cells["column"]] = np.maximum(cells["count"], EMPTY)
    rows, columns = np.nonzero(counts)
    cells = np.empty(len(rows), CELL)
    cells["row"], cells["column"], cells["count"] = rows, columns, counts[rows, columns]
    return cells


def mirrored(cells: np.ndarray) -> np.ndarray:
    """Both triangles of the symmetric matrix."""
    lower = cells[cells["row"] != cells["column"]]
    lower["row"], lower["column"] = lower["column"].copy(), lower["row"].copy()
    return np.concatenate([cells, lower])


def weight_cap(corpus: Corpus) -> float:
    """GloVe's x_max, the count from which a cell has full weight: the paper's 100 suits large corpora."""
    return float(np.clip(corpus.size**0.5 / 50, 2, 100))


def _from_windows(corpus: Corpus, window: int) -> np.ndarray:
    from nlp.vectors.kernels import count_cells

    # A few thousand tokens are counted by the interpreter sooner than the compiled code is ready.
    count = count_cells.py_func if corpus.size < 5000 else count_cells
    cells = np.empty(count(corpus.tokens, corpus.counts, window, np.empty(0, CELL)), CELL)
    count(corpus.tokens, corpus.counts, window, cells)
    return cells


def _from_pairs(tokens: np.ndarray, inputs_per_pair: np.ndarray) -> np.ndarray:
    counts: Counter[tuple[int, int]] = Counter()
    for pair, inputs in zip(
        np.split(tokens, np.flatnonzero(tokens == END) + 1), inputs_per_pair, strict=False
    ):
        counts.update((min(a, b), max(a, b)) for a in pair[:inputs] for b in pair[inputs:-1])
    return np.array([(*cell, count) for cell, count in counts.items()], CELL)
