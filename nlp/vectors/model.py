"""word2vec and GloVe in torch, with their gradients written out by hand.

Shapes: B examples, V words, D dimensions, I inputs and R scored words an example.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nlp.vectors.data import END
from nlp.vectors.examples import Examples


class Batch(NamedTuple):
    """Padding points at word 0 and has the weight 0."""

    inputs: Tensor  # [B, I]
    present: Tensor  # [B, I, 1]: 1 for an input
    shares: Tensor  # [B, 1, I]: 1 / the number of inputs
    rows: Tensor  # [B, R]: the targets, then the noise words
    wanted: Tensor  # [B, R]: 1 for a target
    weights: Tensor  # [B, R]: 1 for a target; a noise word counts once for each other target

    @classmethod
    def of(cls, examples: Examples, noise: np.ndarray, device: str = "cpu") -> "Batch":
        """`noise` is [B, negative], with no columns for the full softmax."""
        inputs, targets = examples.inputs, examples.targets
        present, real = inputs != END, targets != END
        against = (real[:, None] & (noise[:, :, None] != targets[:, None])).sum(axis=2)
        arrays = (
            np.maximum(inputs, 0).astype(np.int64),
            present[:, :, None].astype(np.float32),
            (present / present.sum(axis=1, keepdims=True))[:, None].astype(np.float32),
            np.maximum(np.hstack([targets, noise]), 0).astype(np.int64),
            np.hstack([real, np.zeros_like(noise)]).astype(np.float32),
            np.hstack([real, against]).astype(np.float32),
        )
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))

    def split(self, size: int) -> list["Batch"]:
        return [Batch(*parts) for parts in zip(*(tensor.split(size) for tensor in self), strict=True)]


class Pass(NamedTuple):
    hidden: Tensor  # [B, 1, D]: the mean of the input vectors
    errors: Tensor  # The loss's gradient by the scores: [B, V] for the softmax, else [B, R]
    back: Tensor  # [B, 1, D]: the loss's gradient by `hidden`
    loss: Tensor  # Summed over all targets


@dataclass
class Word2Vec:
    """CBOW and skip-gram are one network, and differ only in their examples."""

    inputs: Tensor  # [V, D]
    outputs: Tensor  # [V, D]
    softmax: bool

    def predict(self, hidden: Tensor) -> Tensor:
        """[D] -> [V]: each word's probability of standing nearby."""
        scores = self.outputs @ hidden
        return scores.softmax(0) if self.softmax else scores.sigmoid()

    def forward(self, batch: Batch) -> Pass:
        hidden = torch.bmm(batch.shares, torch.embedding(self.inputs, batch.inputs))
        if self.softmax:
            logs = (hidden[:, 0] @ self.outputs.T).log_softmax(1)
            errors = (logs.exp() * batch.wanted.sum(1, keepdim=True)).scatter_add_(
                1, batch.rows, -batch.wanted
            )
            loss = -(logs.gather(1, batch.rows) * batch.wanted).sum()
            return Pass(hidden, errors, (errors @ self.outputs)[:, None], loss)
        scored = torch.embedding(self.outputs, batch.rows)
        scores = (scored * hidden).sum(2)
        errors = (scores.sigmoid() - batch.wanted) * batch.weights
        loss = functional.binary_cross_entropy_with_logits(
            scores, batch.wanted, batch.weights, reduction="sum"
        )
        return Pass(hidden, errors, torch.bmm(errors[:, None], scored), loss)

    def update(self, batch: Batch, result: Pass, rate: float, most: float | None = None) -> None:
        """One step down the gradient. As in word2vec, every input moves by the whole of `back`.

        A word that occurs hundreds of times in a batch would overshoot, since all its gradients come from
        the same old weights. With `most`, a word moves no further than that many of its examples would.
        """
        present, errors = batch.present, result.errors
        if most is not None:
            load = batch.present[:, :, 0] * batch.wanted.sum(1, keepdim=True)
            present = present * self._damping(batch.inputs, load, most)[batch.inputs][:, :, None]
            damping = self._damping(batch.rows, batch.weights, most)
            errors = errors * (damping if self.softmax else damping[batch.rows])
        if self.softmax:
            self.outputs.addmm_(errors.T, result.hidden[:, 0], alpha=-rate)
        else:
            add_rows(self.outputs, batch.rows, errors[:, :, None] * result.hidden, -rate)
        add_rows(self.inputs, batch.inputs, present * result.back, -rate)

    def _damping(self, words: Tensor, weights: Tensor, most: float) -> Tensor:
        load = weights.new_zeros(len(self.inputs)).index_add_(0, words.flatten(), weights.flatten())
        return most / load.clamp(min=most)


class Fit(NamedTuple):
    errors: Tensor  # [B]: the loss's gradient by each cell's prediction
    loss: Tensor  # Summed over the cells


@dataclass
class Glove:
    """Fits inputs[i] · outputs[j] + two biases to the logarithm of how often i and j stand together."""

    inputs: Tensor  # [V, D]
    outputs: Tensor  # [V, D]
    biases: Tensor  # [2, V]: of the inputs and of the outputs
    squares: Tensor  # [2, V, 2]: AdaGrad's summed squared gradients, of each vector and each bias
    cap: float

    def predict(self, word: int | slice) -> Tensor:
        """[V] for a word, [words, V] for a slice: the logarithms of the counts, as the vectors have them."""
        return self.inputs[word] @ self.outputs.T + self.biases[0, word, None] + self.biases[1]

    def forward(self, rows: Tensor, columns: Tensor, counts: Tensor) -> Fit:
        """All three are [B]."""
        products = (self.inputs[rows] * self.outputs[columns]).sum(1)
        misses = products + self.biases[0, rows] + self.biases[1, columns] - counts.log()
        errors = (counts / self.cap).clamp(max=1) ** 0.75 * misses
        return Fit(errors, errors @ misses / 2)

    def gradients(self, rows: Tensor, columns: Tensor, fit: Fit) -> tuple[Tensor, Tensor]:
        """[B, D] for each cell's input and output vector. Both biases' gradient is `fit.errors`."""
        return fit.errors[:, None] * self.outputs[columns], fit.errors[:, None] * self.inputs[rows]

    def update(self, rows: Tensor, columns: Tensor, fit: Fit, rate: float) -> None:
        sides = zip(
            (self.inputs, self.outputs), (rows, columns), self.gradients(rows, columns, fit), strict=True
        )
        for side, (vectors, words, gradient) in enumerate(sides):
            add_rows(self.squares[side], words, torch.stack([gradient.square().mean(1), fit.errors**2], 1), 1)
            scales = self.squares[side, words].rsqrt()
            add_rows(vectors, words, gradient * scales[:, :1], -rate)
            add_rows(self.biases[side, :, None], words, fit.errors * scales[:, 1], -rate)


def add_rows(matrix: Tensor, rows: Tensor, values: Tensor, scale: float) -> None:
    """matrix[rows] += scale * values, with repeated rows summed in a fixed order."""
    rows, values = rows.flatten(), values.reshape(-1, matrix.shape[1])
    if matrix.is_cuda:  # There index_add_ sums in whatever order its threads finish.
        matrix.index_put_((rows,), values * scale, accumulate=True)
    else:
        matrix.index_add_(0, rows, values, alpha=scale)
