"""Why a reader answered as it did: where it looked, and what it cannot do without."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nlp.qa.metrics import normalize
from nlp.qa.predict import Reader, Reading

Span = tuple[int, int]

_MOST_PARTS = 24  # Each part that is left out costs one more reading.
_SENTENCE = re.compile(
    r"\S.*?(?:(?<!\d)(?<![.!?]{2})[.!?]++[\"'”’)]*(?=\s)|(?<=[다요])[.!?](?=[가-힣])|。|$)", re.MULTILINE
)


@dataclass(frozen=True, eq=False)
class Attention:
    """`weights[layer, head, word, token]`: the share of a question word's attention on a passage token."""

    words: list[str]
    window: Span  # The tokens that `weights` covers.
    weights: np.ndarray


@dataclass(frozen=True)
class Omission:
    """The reading without `text[start:end]`: its best answer, and its confidence in the original one."""

    start: int
    end: int
    answer: str
    changed: bool
    confidence: float


@dataclass(frozen=True)
class Omissions:
    """Of a long passage only the `excerpt` around the answer is tried, and `confidence` is for that."""

    excerpt: Span
    confidence: float
    words: list[Omission]
    sentences: list[Omission]


def attention(reader: Reader, reading: Reading) -> Attention:
    """In the window that holds the best answer. A word's attention is the mean of its tokens'."""
    low, high = _home_window(reading)
    asked = reading.question_tokens
    window = reader.window(asked.ids, reading.tokens.ids[low:high])
    weights = reader.attention(window)[:, :, window.question, window.passage]
    covered = [(span, tokens) for span in _words(reading) if (tokens := asked.covering(*span))]
    by_word = [weights[:, :, first : last + 1].mean(2) for _, (first, last) in covered]
    words = [reading.question[start:end] for (start, end), _ in covered]
    return Attention(words, (low, high), np.stack(by_word, axis=2) if by_word else weights[:, :, :0])


def omissions(reader: Reader, reading: Reading) -> Omissions:
    """Ask again without each word of the question, and without each sentence of the passage."""
    question, passage, best = reading.question, reading.passage, reading.best
    low, high = _home_window(reading)
    first, last = int(reading.tokens.starts[low]), int(reading.tokens.ends[low:high].max())
    sentences = sentences_in(passage, first, last)
    nearest = sorted(sentences, key=lambda span: max(span[0] - best.start, best.start - span[1]))
    sentences = sorted(nearest[:_MOST_PARTS])
    start, end = sentences[0][0], max(sentences[-1][1], best.end)

    def readable(spans: list[Span], texts: list[str]) -> dict[Span, str]:
        return {span: text for span, text in zip(spans, texts, strict=True) if re.search(r"[^\W_]", text)}

    words = _words(reading)
    questions = readable(words, [question[:a] + question[b:] for a, b in words])
    passages = readable(sentences, [passage[start:a] + passage[b:end] for a, b in sentences])
    pairs = [(text, passage[start:end]) for text in (question, *questions.values())]
    pairs += [(question, text) for text in passages.values()]
    wording, results = normalize(best.text), []
    for span, again in zip([(0, 0), *questions, *passages], reader.ask_all(pairs, top=40), strict=True):
        confidence = sum(each.confidence for each in again.answers if normalize(each.text) == wording)
        results.append(Omission(*span, again.best.text, normalize(again.best.text) != wording, confidence))
    split = 1 + len(questions)
    return Omissions((start, end), results[0].confidence, results[1:split], results[split:])


def sentences_in(passage: str, start: int, end: int) -> list[Span]:
    return [match.span() for match in _SENTENCE.finditer(passage, start, end)]


def _home_window(reading: Reading) -> Span:
    """The window in which the best answer has the most context."""
    first, last = reading.tokens.covering(reading.best.start, reading.best.end) or (0, 0)
    return max(reading.windows, key=lambda window: min(first - window[0], window[1] - 1 - last))


def _words(reading: Reading) -> list[Span]:
    """The question's words, or its tokens if it was typed without spaces."""
    words = [match.span() for match in re.finditer(r"\S+", reading.question)]
    if len(words) == 1:
        words = list(pairwise(sorted({*reading.question_tokens.starts.tolist(), words[0][1]})))
    return words[-_MOST_PARTS:]
