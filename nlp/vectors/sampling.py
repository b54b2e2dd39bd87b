"""The random choices of word2vec, shared by the torch model and the compiled kernels."""

from collections.abc import Iterator

import numpy as np

from nlp.vectors.data import END


def starting_vectors(words: int, dim: int, random: np.random.Generator) -> np.ndarray:
    """Small random vectors, [words, dim]."""
    return (random.random((words, dim), np.float32) * 2 - 1) * np.float32(0.4 / dim**0.5)


def keep_chances(counts: np.ndarray, sample: float) -> np.ndarray:
    """Subsampling: each word's chance to stay in the text. The extra last entry keeps END."""
    ratio = sample * counts.sum() / counts if sample else np.ones(len(counts))
    return np.append(np.minimum(np.sqrt(ratio) + ratio, 1), 1).astype(np.float32)


def noise_words(words: np.ndarray, counts: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """`size` of the words in random order, each in proportion to its count to the power 0.75."""
    edges = np.cumsum(counts[words] ** 0.75)
    copies = np.diff(np.rint(edges * (size / edges[-1])).astype(np.int64), prepend=0)
    noise = np.repeat(words.astype(np.int32), copies)
    random.shuffle(noise)
    return noise


def stretches(tokens: np.ndarray, length: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """The text in pieces of about this length, cut between sentences where one ends nearby.

    They come in random order, so that a file sorted by topic or by label does not end on one of them.
    """
    cuts = [0]
    while cuts[-1] < len(tokens):
        aim = cuts[-1] + length
        ends = np.flatnonzero(tokens[aim : aim + 1000] == END)
        cuts.append(aim + (int(ends[0]) + 1 if len(ends) else 0))
    for index in random.permutation(len(cuts) - 1):
        yield tokens[cuts[index] : cuts[index + 1]]
