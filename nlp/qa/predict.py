"""What every reader does alike: cut the texts, read each window, and pick the answers."""

from __future__ import annotations

import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nlp.core.errors import UserError
from nlp.qa.calibration import Calibration
from nlp.qa.data import question_limit
from nlp.qa.spans import Decoded, decode
from nlp.qa.tokens import Tokens, cut_composed, windows

if TYPE_CHECKING:
    from torch import Tensor

_AT_ONCE = 32


@dataclass(frozen=True)
class Answer:
    """`text` is `passage[start:end]`, and `confidence` the chance that it is exactly right."""

    text: str
    start: int
    end: int
    confidence: float


@dataclass(frozen=True, eq=False)
class Reading:
    """The answers to one question, best first, and what the reader saw on the way."""

    question: str
    passage: str
    answers: list[Answer]
    found: bool  # False if the passage does not seem to hold the answer: then they are guesses.
    calibrated: bool
    question_tokens: Tokens
    tokens: Tokens
    windows: list[tuple[int, int]]  # Ranges of `tokens`.
    decoded: Decoded

    @property
    def best(self) -> Answer:
        return self.answers[0]

    def as_json(self) -> dict[str, Any]:
        answer, *others = map(asdict, self.answers)
        return {
            "answer": answer.pop("text"),
            **answer,
            "found": self.found,
            "calibrated": self.calibrated,
            "runners_up": others,
        }


@dataclass(frozen=True)
class Window:
    """A network's input: arrays with one row a token, and where the two texts lie in them."""

    arrays: dict[str, np.ndarray]
    question: slice
    passage: slice

    def __len__(self) -> int:
        return len(next(iter(self.arrays.values())))


class Reader(ABC):
    """Answers questions about a passage. Safe to call from many threads."""

    network: Any  # The torch module.
    learning_rate: float  # A good peak for fine-tuning it.
    padding = 0

    def __init__(self, device: str, room: int, overlap: int, calibration: Calibration) -> None:
        """A window has `room` for the tokens of the question and of a stretch of the passage."""
        self.device, self.room, self.overlap, self.calibration = device, room, overlap, calibration
        me = weakref.proxy(self)  # A cycle would keep a dropped reader's weights until the next collection.
        self._remembered = lru_cache(maxsize=128)(lambda text: cut_composed(text, me.cut))

    @abstractmethod
    def cut(self, text: str) -> Tokens:
        """Tokenize composed text."""

    @abstractmethod
    def window(self, question: np.ndarray, passage: np.ndarray) -> Window:
        """Join the ids of a question and of a stretch of the passage."""

    @abstractmethod
    def span_scores(self, network: Any, batch: Mapping[str, Tensor]) -> Tensor:
        """(B, L, LONGEST_ANSWER): [b, i, w] scores the span from i to i + w, and [b, 0, 0] no span."""

    @abstractmethod
    def attention(self, window: Window) -> np.ndarray:
        """Attention weights (layers, heads, from, to), at least from the question to every token."""

    @abstractmethod
    def save(self, folder: Path, **sections: object) -> None:
        """Write the network, its vocabulary and a config.json that holds the sections."""

    def ask(self, question: str, passage: str, top: int = 5) -> Reading:
        """The `top` best answers to a question about a passage of any length."""
        return next(self.ask_all([(question, passage)], top))

    def ask_all(self, pairs: Iterable[tuple[str, str]], top: int = 5) -> Iterator[Reading]:
        """`ask` for a stream of (question, passage), in order."""
        if top < 1:
            raise UserError("{name} must be above 0, not {value}.", name="top", value=top)
        stream = iter(pairs)
        while chunk := list(islice(stream, _AT_ONCE)):
            plans = [self.plan(question, passage) for question, passage in chunk]
            odds = self._odds(
                self.window(asked.ids, told.ids[low:high])
                for asked, told, ranges in plans
                for low, high in ranges
            )
            for (question, passage), (asked, told, ranges) in zip(chunk, plans, strict=True):
                decoded = decode(passage, told, ranges, list(islice(odds, len(ranges))))
                if not decoded.candidates:
                    raise UserError("The passage is empty.")
                confidences = self.calibration.confidences(decoded).tolist()
                answers = [
                    Answer(each.text, each.start, each.end, confidence)
                    for each, confidence in zip(decoded.candidates[:top], confidences, strict=False)
                ]
                found, calibrated = (
                    decoded.evidence >= self.calibration.threshold,
                    self.calibration.questions > 0,
                )
                yield Reading(question, passage, answers, found, calibrated, asked, told, ranges, decoded)

    def tokens(self, text: str) -> Tokens:
        """Recent texts are remembered, so a second question does not cut its passage again."""
        return self._remembered(text)

    def plan(self, question: str, passage: str) -> tuple[Tokens, Tokens, list[tuple[int, int]]]:
        """The tokens of the question and of the passage, and the passage's windows."""
        limit = question_limit()
        if len(question) > limit:
            raise UserError(
                "The question has {count:,} characters, and the limit is {limit:,}.",
                count=len(question),
                limit=limit,
            )
        # A long question keeps its end, which is where Korean says what is being asked.
        asked = cut_composed(question, self.cut).last((self.room - self.overlap) // 2)
        if not len(asked) or question.isspace():
            raise UserError("The question is empty.")
        told = self.tokens(passage)
        if not len(told):
            raise UserError("The passage is empty.")
        return asked, told, windows(len(told), self.room - len(asked), self.overlap)

    def batch(self, inputs: Sequence[Window]) -> dict[str, Tensor]:
        """The windows' arrays, padded to one length, with the masks `real` and `in_passage`."""
        import torch

        shape = (len(inputs), max(map(len, inputs)))
        arrays = {
            name: np.full(shape + array.shape[1:], self.padding * (name == "input_ids"), array.dtype)
            for name, array in inputs[0].arrays.items()
        }
        real, in_passage = np.zeros(shape, bool), np.zeros(shape, bool)
        for row, window in enumerate(inputs):
            real[row, : len(window)] = in_passage[row, window.passage] = True
            for name, array in window.arrays.items():
                arrays[name][row, : len(window)] = array
        return {
            name: torch.from_numpy(a)
            for name, a in {**arrays, "real": real, "in_passage": in_passage}.items()
        }

    def score_windows(self, inputs: Sequence[Window]) -> Iterable[np.ndarray]:
        """`span_scores` for each window, (L or more, LONGEST_ANSWER)."""
        import torch

        step = 1 if self.device == "cpu" else len(inputs)  # On a CPU, padding costs more than batching saves.
        for start in range(0, len(inputs), step):
            batch = {name: t.to(self.device) for name, t in self.batch(inputs[start : start + step]).items()}
            with torch.no_grad():
                scores = self.span_scores(self.network, batch).float().cpu().numpy()
            yield from scores

    def _odds(self, inputs: Iterator[Window]) -> Iterator[np.ndarray]:
        while chunk := list(islice(inputs, 2 * _AT_ONCE)):
            for window, scores in zip(chunk, self.score_windows(chunk), strict=True):
                yield scores[window.passage] - scores[0, 0]
