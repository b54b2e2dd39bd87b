"""Text as the bundled reader sees it: Kiwi's morphemes, each with its place in the text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from nlp.core.tokenizers import kiwi

JOINED, SPACED, NEW_SENTENCE = range(3)


class Morpheme(NamedTuple):
    """One morpheme. `gap` says what stands before it: JOINED, SPACED or NEW_SENTENCE."""

    form: str
    tag: str
    gap: int = JOINED
    start: int = 0
    end: int = 0


def analyze(text: str) -> list[Morpheme]:
    """The morphemes of a composed (NFC) text, with forms in lower case."""
    return _morphemes(text, kiwi().tokenize(text))


def analyze_all(texts: Iterable[str]) -> Iterator[list[Morpheme]]:
    """`analyze` for many texts, on every core."""
    for tokens, text in kiwi().tokenize(iter(texts), echo=True):
        yield _morphemes(text, tokens)


def particle_starts(morphemes: Iterable[Morpheme]) -> list[int]:
    """Where each particle and each copula (이다) begins."""
    return sorted(m.start for m in morphemes if m.tag.startswith("J") or m.tag == "VCP")


def _morphemes(text: str, tokens: list[Any]) -> list[Morpheme]:
    found = []
    last_start, last_sentence = -1, None
    for token in tokens:
        start, sentence = token.start, (token.sent_position, token.line_number)
        if sentence != last_sentence:
            gap = NEW_SENTENCE
        else:
            gap = SPACED if start != last_start and text[start - 1].isspace() else JOINED
        tag = token.tag.partition("-")[0]  # VV-I and VV-R mark irregular and regular verbs.
        found.append(Morpheme(token.form.lower(), tag, gap, start, token.end))
        last_start, last_sentence = start, sentence
    return found
