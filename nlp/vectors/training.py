"""From text to word vectors. The updates are written by hand, so this loop needs no optimizer."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import chain, islice
from typing import Protocol

import numpy as np

from nlp.core.blocks import in_blocks
from nlp.core.deadline import Deadline
from nlp.core.device import choose_device
from nlp.core.errors import UserError
from nlp.vectors.data import BLOCK_CHARACTERS, Corpus, read_corpus
from nlp.vectors.pairs import DECIDING_LINES, looks_like_pairs
from nlp.vectors.predict import WordVectors
from nlp.vectors.settings import Settings

Spacer = Callable[[str], str]

_PIECE = re.compile(r".{1,10000}\S{0,100}", re.DOTALL)


class Learner(Protocol):
    def epoch(self, number: int) -> Iterator[tuple[float, float, int]]:
        """Train. Yields the share of the epoch done, and the loss and examples since the last yield."""

    def weights(self) -> tuple[np.ndarray, np.ndarray]:
        """The input and the output vectors, each [words, dim]."""


@dataclass(frozen=True)
class Progress:
    lines: int  # Read so far.
    done: float = 0.0  # The share of training, which is 0 while the text is being read.
    epochs: int = 0
    curve: list[tuple[float, float]] = field(default_factory=list)  # (epochs done, mean loss since the last)


@dataclass
class Control(Deadline):
    """How a run is followed and ended early. A run that ends early keeps what it has learned."""

    on_progress: Callable[[Progress], None] = lambda progress: None
    on_epoch: Callable[[int, WordVectors], None] | None = None


def learn(
    lines: Iterable[str],
    settings: Settings,
    device: str = "auto",
    control: Control | None = None,
    spacer: Spacer | None = None,
    exclude: Callable[[str], bool] | None = None,
) -> WordVectors:
    control = control or Control()
    device = choose_device(device)
    reader = _Reader(lines, control, spacer)
    corpus, settings = read_corpus(reader, settings, exclude)
    learner = _learner(corpus, settings, device)
    log: list[dict] = []
    curve: list[tuple[float, float]] = []

    def snapshot(ended_early: bool) -> WordVectors:
        facts = {
            "tokens": corpus.size,
            "lines": reader.count,
            "spacer": reader.spacer is not None,
            "device": device,
        }
        facts |= {"pairs": corpus.inputs_per_pair is not None, "ended_early": ended_early or reader.cut_short}
        vectors = _final_vectors(*learner.weights(), corpus, settings)
        return WordVectors(corpus.words, vectors, corpus.counts, asdict(settings) | facts, list(log))

    ceiling, step, position = loss_ceiling(corpus, settings), 0, 0.0
    spacing = settings.epochs / 100  # Of the curve's points. On a small corpus one covers whole epochs.
    total, recent = np.zeros(2), np.zeros(2)
    for epoch in range(settings.epochs):
        total[:] = 0
        for share, loss, count in learner.epoch(epoch):
            require_converging(loss, count, ceiling, settings, epoch)
            step, position = step + 1, epoch + share
            total += loss, count
            recent += loss, count
            if position >= spacing * (len(curve) + 1) - 1e-6 and (recent[1] >= 20_000 or share > 1 - 1e-6):
                curve.append((position, recent[0] / max(recent[1], 1)))
                recent[:] = 0
            control.on_progress(Progress(reader.count, position / settings.epochs, settings.epochs, curve))
            if control.over():
                break
        if total[1]:
            seconds = round(control.spent(), 3)
            log.append(
                {
                    "step": step,
                    "epoch": epoch + 1,
                    "seconds": seconds,
                    "train_loss": float(total[0] / total[1]),
                }
            )
        if control.over():
            break
        if control.on_epoch:
            control.on_epoch(epoch + 1, snapshot(epoch + 1 < settings.epochs))
    if not log:
        raise UserError("Subsampling left no two words side by side. Set it to 0 for so small a corpus.")
    return snapshot(position < settings.epochs - 1e-6)


def loss_ceiling(corpus: Corpus, settings: Settings) -> float:
    """Well above the mean loss of a model that knows nothing."""
    if settings.method == "glove":
        return 10 + math.log(corpus.size) ** 2
    blind = (settings.negative + 1) * math.log(2) if settings.negative else math.log(len(corpus.words))
    return 3 * blind + 1


def require_converging(loss: float, count: int, ceiling: float, settings: Settings, epoch: int) -> None:
    if not loss <= ceiling * count:
        raise _diverged(settings, epoch)


def _diverged(settings: Settings, epoch: int) -> UserError:
    return UserError(
        "Training diverged in epoch {epoch}: the learning rate of {rate:g} is too high. Try a tenth of it.",
        epoch=epoch + 1,
        rate=settings.learning_rate,
    )


def _learner(corpus: Corpus, settings: Settings, device: str) -> Learner:
    glove = settings.method == "glove"
    if device == "cpu" and (glove or (settings.negative and corpus.inputs_per_pair is None)):
        from nlp.vectors import fast

        if glove:
            return fast.FastGlove(corpus, settings)
        return fast.FastWord2Vec(corpus, settings, fast.count_workers(corpus, settings.dim))

    from nlp.vectors import batched

    return (batched.BatchedGlove if glove else batched.BatchedWord2Vec)(corpus, settings, device)


def _final_vectors(inputs: np.ndarray, outputs: np.ndarray, corpus: Corpus, settings: Settings) -> np.ndarray:
    """Both of a word's vectors, added, less what all words share. In pairs the two sides differ in kind."""
    with np.errstate(all="ignore"):
        vectors = inputs + outputs if corpus.inputs_per_pair is None else inputs.copy()
        vectors -= vectors.mean(axis=0)
    if not max(vectors.max(), -vectors.min()) < 1e4:
        raise _diverged(settings, settings.epochs - 1)
    return vectors


class _Reader:
    """Counts and spaces the lines. It may take two thirds of the time, which leaves some for training."""

    def __init__(self, lines: Iterable[str], control: Control, spacer: Spacer | None) -> None:
        self.lines, self.control, self.spacer = iter(lines), control, spacer
        self.count, self.cut_short = 0, False

    def __iter__(self) -> Iterator[str]:
        head = list(islice(self.lines, DECIDING_LINES))
        pairs = looks_like_pairs(head)
        self.spacer = None if pairs else self.spacer
        for block in in_blocks(_pieces(chain(head, self.lines), cut=not pairs), BLOCK_CHARACTERS):
            if self.count and self.control.over(2 / 3):
                self.cut_short = True
                return
            yield from self.spacer("\n".join(block)).split("\n") if self.spacer else block
            self.count += len(block)
            self.control.on_progress(Progress(self.count))


def _pieces(lines: Iterable[str], cut: bool) -> Iterator[str]:
    """A whole book on one line is cut, at spaces, into many."""
    for line in lines:
        for piece in _PIECE.findall(line) if cut and len(line) > BLOCK_CHARACTERS else (line,):
            yield piece.replace("\n", " ")
