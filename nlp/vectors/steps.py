"""Training laid out as single steps of the torch models, each of which can be looked into."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from nlp.vectors import examples
from nlp.vectors.batched import cell_tensors, new_glove, new_word2vec
from nlp.vectors.cooccurrence import EMPTY, cooccurrences, mirrored
from nlp.vectors.data import END, Corpus
from nlp.vectors.model import Batch, Glove, Word2Vec
from nlp.vectors.sampling import noise_words
from nlp.vectors.settings import Settings

INPUT, TARGET, NOISE = 1, 2, 4  # Bits of a word's role in a step.


@dataclass(frozen=True)
class Inside:
    """A step's forward pass. Arrays have one entry a word, except `hidden`."""

    place: int  # Where in the corpus the example stands.
    roles: np.ndarray
    hidden: np.ndarray  # [dim]
    predicted: np.ndarray  # Probabilities; for GloVe, logarithms of counts.
    errors: np.ndarray  # The loss's gradient by each word's score.
    loss: float  # For each target.


@dataclass(frozen=True)
class Word2VecSteps:
    """A step is one position of the window, or one pair."""

    model: Word2Vec
    settings: Settings
    batches: Batch
    places: np.ndarray
    targets: np.ndarray  # [steps]: how many words each step predicts

    @staticmethod
    def examples_of(corpus: Corpus, settings: Settings) -> examples.Examples:
        if corpus.inputs_per_pair is not None:
            return examples.from_pairs(corpus, settings.method)
        places = np.arange(len(corpus.tokens))
        return examples.from_windows(
            corpus.tokens, places, np.full(len(places), settings.window), settings.method
        )

    @classmethod
    def start(cls, corpus: Corpus, settings: Settings) -> Self:
        words = len(corpus.words)
        weights, shuffling, drawing = np.random.default_rng(settings.seed).spawn(3)
        once = cls.examples_of(corpus, settings)
        # The first epoch reads the text as written. Later ones shuffle sentences but keep each in order.
        sentences = np.cumsum(corpus.tokens == END)[once.places]
        ranks = [shuffling.permutation(sentences[-1] + 1)[sentences] for _ in range(settings.epochs - 1)]
        every = once[np.concatenate([np.argsort(rank, kind="stable") for rank in [sentences, *ranks]])]
        table = noise_words(np.arange(words), corpus.counts, 4096, drawing)
        batches = Batch.of(every, drawing.choice(table, (len(every), settings.negative)))
        model = new_word2vec(words, settings, weights, "cpu")
        return cls(model, settings, batches, every.places, (every.targets != END).sum(axis=1))

    def copy(self) -> Self:
        return replace(
            self, model=Word2Vec(self.model.inputs.clone(), self.model.outputs.clone(), self.model.softmax)
        )

    def take(self, step: int) -> float:
        """Learn from the step's example, and return its summed loss."""
        batch = self._batch(step)
        result = self.model.forward(batch)
        self.model.update(batch, result, self.rate(step))
        return result.loss.item()

    def rate(self, step: int) -> float:
        return self.settings.rate_at(step / len(self.targets))

    def look(self, step: int) -> Inside:
        batch = self._batch(step)
        result = self.model.forward(batch)
        inputs, present, _, rows, wanted, weights = (tensor.numpy().ravel() for tensor in batch)
        errors = result.errors[0].numpy()
        roles = np.zeros(len(self.model.inputs), np.uint8)
        roles[inputs[present > 0]] |= INPUT
        roles[rows[wanted > 0]] |= TARGET
        roles[rows[(wanted == 0) & (weights > 0)]] |= NOISE
        if not self.model.softmax:
            errors = np.bincount(rows, errors, len(roles))
        hidden, loss = result.hidden[0, 0], result.loss.item() / int(self.targets[step])
        return Inside(
            int(self.places[step]), roles, hidden.numpy(), self.model.predict(hidden).numpy(), errors, loss
        )

    def feed(self, word: int) -> np.ndarray:
        return self.model.predict(self.model.inputs[word]).numpy()

    def _batch(self, step: int) -> Batch:
        return Batch(*[tensor[step : step + 1] for tensor in self.batches])


@dataclass(frozen=True)
class GloveSteps:
    """A step is one row of the co-occurrence matrix: a word against every other."""

    model: Glove
    settings: Settings
    rows: list[list[Tensor]]  # Each step's cells.
    firsts: np.ndarray  # [words]: where each word first stands in the corpus
    targets: np.ndarray
    counts: np.ndarray  # [words, words]

    @classmethod
    def start(cls, corpus: Corpus, settings: Settings) -> Self:
        weights, shuffling = np.random.default_rng(settings.seed).spawn(2)
        cells = mirrored(cooccurrences(corpus, settings.window))
        counts = np.zeros((len(corpus.words),) * 2, np.float32)
        counts[cells["row"], cells["column"]] = cells["count"]
        once = [cell_tensors(cells[cells["row"] == word], "cpu") for word in np.unique(cells["row"])]
        rows = [once[index] for _ in range(settings.epochs) for index in shuffling.permutation(len(once))]
        firsts = np.unique(corpus.tokens, return_index=True)[1][1:]
        targets = np.array([len(row[0]) for row in rows])
        return cls(new_glove(corpus, settings, weights, "cpu"), settings, rows, firsts, targets, counts)

    def copy(self) -> Self:
        tensors = (self.model.inputs, self.model.outputs, self.model.biases, self.model.squares)
        inputs, outputs, biases, squares = (tensor.clone() for tensor in tensors)
        return replace(self, model=Glove(inputs, outputs, biases, squares, self.model.cap))

    def take(self, step: int) -> float:
        rows, columns, counts = self.rows[step]
        fit = self.model.forward(rows, columns, counts)
        self.model.update(rows, columns, fit, self.rate(step))
        return fit.loss.item()

    def rate(self, step: int) -> float:
        return self.settings.learning_rate

    def look(self, step: int) -> Inside:
        rows, columns, counts = self.rows[step]
        fit, word = self.model.forward(rows, columns, counts), int(rows[0])
        roles = np.where(self.counts[word] > EMPTY, TARGET, 0).astype(np.uint8)
        roles[word] |= INPUT
        errors = torch.zeros(len(roles)).index_add_(0, columns, fit.errors).numpy()
        hidden = self.model.inputs[word].clone().numpy()
        return Inside(
            int(self.firsts[word]), roles, hidden, self.feed(word), errors, fit.loss.item() / len(rows)
        )

    def feed(self, word: int) -> np.ndarray:
        return self.model.predict(word).numpy()


Steps = Word2VecSteps | GloveSteps
