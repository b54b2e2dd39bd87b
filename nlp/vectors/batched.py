"""Training the torch models in batches: on a GPU, with the full softmax, or from pairs."""

from collections.abc import Iterator

import numpy as np
import torch

from nlp.vectors import examples
from nlp.vectors.cooccurrence import FIRST_SQUARES, cooccurrences, mirrored, weight_cap
from nlp.vectors.data import Corpus
from nlp.vectors.model import Batch, Glove, Word2Vec
from nlp.vectors.sampling import keep_chances, noise_words, starting_vectors, stretches
from nlp.vectors.settings import Settings

_STEPS_AN_EPOCH = 200  # At least, so that a small corpus gets small batches.
_LARGEST_BATCH = 4096
_SCORES_A_BATCH = 1 << 23
_LONGEST_STEP = 1.0  # Learning rate times examples: how far one batch may move a word.


def new_word2vec(words: int, settings: Settings, random: np.random.Generator, device: str) -> Word2Vec:
    inputs = torch.from_numpy(starting_vectors(words, settings.dim, random)).to(device)
    return Word2Vec(inputs, torch.zeros_like(inputs), softmax=settings.negative == 0)


def new_glove(corpus: Corpus, settings: Settings, random: np.random.Generator, device: str) -> Glove:
    words = len(corpus.words)
    inputs, outputs = torch.from_numpy(starting_vectors(2 * words, settings.dim, random)).to(device).chunk(2)
    squares = inputs.new_full((2, words, 2), FIRST_SQUARES)
    return Glove(inputs, outputs, inputs.new_zeros(2, words), squares, weight_cap(corpus))


def cell_tensors(cells: np.ndarray, device: str) -> list[torch.Tensor]:
    """Rows, columns and counts."""
    fields = (cells["row"].astype(np.int64), cells["column"].astype(np.int64), cells["count"].copy())
    return [torch.from_numpy(field).to(device) for field in fields]


class BatchedWord2Vec:
    def __init__(self, corpus: Corpus, settings: Settings, device: str) -> None:
        self.corpus, self.settings, self.device = corpus, settings, device
        self.random = np.random.default_rng(settings.seed)
        words = len(corpus.words)
        self.model = new_word2vec(words, settings, self.random, device)
        self.noise = noise_words(np.arange(words), corpus.counts, 4096 + 32 * words, self.random)
        self.chances = keep_chances(corpus.counts, settings.sample or 0)
        self.pairs = None if corpus.inputs_per_pair is None else examples.from_pairs(corpus, settings.method)
        largest = min(_LARGEST_BATCH, _SCORES_A_BATCH // words) if self.model.softmax else _LARGEST_BATCH
        self.batch_size = max(1, min(corpus.size // _STEPS_AN_EPOCH, largest))

    def epoch(self, number: int) -> Iterator[tuple[float, float, int]]:
        most = max(1, _LONGEST_STEP / self.settings.learning_rate)
        for start, end, some in self._parts():
            noise = self.random.choice(self.noise, (len(some), self.settings.negative))
            batches = Batch.of(some, noise, self.device).split(self.batch_size) if len(some) else []
            loss = torch.zeros((), device=self.device)
            for done, batch in zip(
                np.linspace(start, end, len(batches), endpoint=False), batches, strict=True
            ):
                result = self.model.forward(batch)
                self.model.update(
                    batch, result, self.settings.rate_at((number + done) / self.settings.epochs), most
                )
                loss += result.loss
            yield end, float(loss), int((some.targets >= 0).sum())

    def weights(self) -> tuple[np.ndarray, np.ndarray]:
        return self.model.inputs.cpu().numpy(), self.model.outputs.cpu().numpy()

    def _parts(self) -> Iterator[tuple[float, float, examples.Examples]]:
        """Shuffled examples for a few batches at a time, with the share of the epoch that they cover."""
        length = 16 * max(self.batch_size, 16)
        if self.pairs is not None:
            order = self.random.permutation(len(self.pairs))
            for at in range(0, len(order), length):
                yield at / len(order), min(1, (at + length) / len(order)), self.pairs[order[at : at + length]]
            return
        done = 0.0
        for stretch in stretches(self.corpus.tokens, length, self.random):
            places = np.flatnonzero(self.random.random(len(stretch)) < self.chances[stretch])
            reach = self.random.integers(1, self.settings.window + 1, len(places))
            some = examples.from_windows(stretch[places], places, reach, self.settings.method)
            start, done = done, done + len(stretch) / len(self.corpus.tokens)
            yield start, done, some[self.random.permutation(len(some))]


class BatchedGlove:
    def __init__(self, corpus: Corpus, settings: Settings, device: str) -> None:
        self.settings, self.device = settings, device
        self.random = np.random.default_rng(settings.seed)
        self.model = new_glove(corpus, settings, self.random, device)
        self.cells = cooccurrences(corpus, settings.window)
        self.random.shuffle(self.cells.view("V12"))
        self.batch_size = int(np.clip(len(self.cells) // _STEPS_AN_EPOCH, 8, 8 * _LARGEST_BATCH))

    def epoch(self, number: int) -> Iterator[tuple[float, float, int]]:
        length = 16 * self.batch_size
        starts = self.random.permutation(np.arange(0, len(self.cells), length))
        for index, start in enumerate(starts, 1):
            cells = mirrored(self.cells[start : start + length])
            loss = torch.zeros((), device=self.device)
            parts = (field.split(self.batch_size) for field in cell_tensors(cells, self.device))
            for rows, columns, counts in zip(*parts, strict=True):
                fit = self.model.forward(rows, columns, counts)
                self.model.update(rows, columns, fit, self.settings.learning_rate)
                loss += fit.loss
            yield index / len(starts), float(loss), len(cells)

    def weights(self) -> tuple[np.ndarray, np.ndarray]:
        return self.model.inputs.cpu().numpy(), self.model.outputs.cpu().numpy()
