"""Training on the CPU with the compiled kernels, on several cores and still repeatable.

word2vec's threads race on shared weights, so no two of its runs agree. Here each worker owns every n-th
word's output vector and predicts only those words. It keeps its own copy of the input vectors, and the
copies are merged after each stretch of text.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from nlp.core.device import cores
from nlp.vectors import kernels
from nlp.vectors.cooccurrence import FIRST_SQUARES, cooccurrences, weight_cap
from nlp.vectors.data import Corpus
from nlp.vectors.sampling import keep_chances, noise_words, starting_vectors, stretches
from nlp.vectors.settings import Settings
from nlp.vectors.simd import padded

_STRETCH = 50_000
_COPIES_BYTES = 500_000_000


def count_workers(corpus: Corpus, dim: int) -> int:
    """One for each core, as far as there is text to share and memory for the copies."""
    words = len(corpus.words)
    return max(1, min(cores(), corpus.size // 200_000, words // 1000, _COPIES_BYTES // (words * dim * 4) - 1))


class FastWord2Vec:
    def __init__(self, corpus: Corpus, settings: Settings, workers: int) -> None:
        self.corpus, self.settings, self.workers = corpus, settings, workers
        self.random = np.random.default_rng(settings.seed)
        words, dim = len(corpus.words), settings.dim
        self.stacked = padded(words * (workers + 1 if workers > 1 else 1), dim)
        self.copies = self.stacked.reshape(-1, words, self.stacked.shape[1])
        self.copies[:, :, :dim] = starting_vectors(words, dim, self.random)
        self.outputs = padded(words, dim)
        self.scratch = [padded(2, dim) for _ in range(workers)]
        self.chances = keep_chances(corpus.counts, settings.sample or 0)
        # Short enough that the learning rate falls smoothly on a small corpus too.
        self.stretch = int(np.clip(len(corpus.tokens) // 40, 200, _STRETCH))
        size = (self.stretch + 1001) * settings.negative * 2 + 16 * words
        owned = (np.arange(worker, words, workers) for worker in range(workers))
        self.noise = [noise_words(each, corpus.counts, size, self.random) for each in owned]
        self.owners = np.append(np.arange(words) % workers, -1).astype(np.int8)

    def epoch(self, number: int) -> Iterator[tuple[float, float, int]]:
        done = 0.0
        with ThreadPoolExecutor(self.workers) as pool:
            spread = pool.map if self.workers > 1 else map
            for stretch in stretches(self.corpus.tokens, self.stretch, self.random):
                rate = np.float32(self.settings.rate_at((number + done) / self.settings.epochs))
                dice = self.random.bit_generator.random_raw(len(stretch) // 2 + 1).view(np.uint16)
                tokens, reach = kernels.thin_out(stretch, self.chances, dice, self.settings.window)
                learn = partial(self._learn, tokens, reach, rate, self.random.random())
                losses, counts, rows = zip(*spread(learn, range(self.workers)), strict=True)
                if self.workers > 1:
                    list(spread(self._merge, rows, self.scratch))
                done += len(stretch) / len(self.corpus.tokens)
                yield done, sum(losses), sum(counts)

    def weights(self) -> tuple[np.ndarray, np.ndarray]:
        return self.copies[0, :, : self.settings.dim], self.outputs[:, : self.settings.dim]

    def _learn(
        self, tokens: np.ndarray, reach: np.ndarray, rate: np.float32, offset: float, worker: int
    ) -> tuple[float, int, np.ndarray]:
        """One worker's share of a stretch: its loss, its count of predictions and its words."""
        centres = np.flatnonzero(self.owners.take(tokens) == worker)
        if not len(centres):
            return 0.0, 0, centres
        needed = len(centres) * self.settings.negative
        start = int(offset * (len(self.noise[worker]) - needed))
        noise = self.noise[worker][start : start + needed].reshape(len(centres), -1)
        inputs, cbow = self.copies[-1 - worker], self.settings.method == "cbow"
        loss, count = kernels.word2vec(
            inputs, self.outputs, self.scratch[worker], tokens, reach, centres, noise, cbow, rate
        )
        present = np.zeros(len(self.outputs), bool)
        present[tokens.take(centres)] = True
        return loss, count, np.flatnonzero(present)

    def _merge(self, rows: np.ndarray, scratch: np.ndarray) -> None:
        kernels.merge(self.stacked, len(self.outputs), rows, scratch)


class FastGlove:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.settings, self.cap = settings, weight_cap(corpus)
        self.random = np.random.default_rng(settings.seed)
        rows = 2 * len(corpus.words)
        self.stacked = padded(rows, settings.dim)
        self.stacked[:, : settings.dim] = starting_vectors(rows, settings.dim, self.random)
        self.extras = np.tile(np.array([0, FIRST_SQUARES, FIRST_SQUARES], np.float32), (rows, 1))
        self.cells = cooccurrences(corpus, settings.window)
        self.random.shuffle(self.cells.view("V12"))

    def epoch(self, number: int) -> Iterator[tuple[float, float, int]]:
        dim, rate = self.settings.dim, self.settings.learning_rate
        starts = self.random.permutation(np.arange(0, len(self.cells), _STRETCH))
        for index, start in enumerate(starts, 1):
            cells = self.cells[start : start + _STRETCH]
            loss, count = kernels.glove(self.stacked, self.extras, padded(1, dim), cells, dim, self.cap, rate)
            yield index / len(starts), loss, count

    def weights(self) -> tuple[np.ndarray, np.ndarray]:
        inputs, outputs = np.split(self.stacked[:, : self.settings.dim], 2)
        return inputs, outputs
