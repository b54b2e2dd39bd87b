"""Questions to ask of word vectors."""

import difflib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from nlp.core.errors import UserError
from nlp.core.schedule import require_within
from nlp.core.tokenizers import tokenize

_LONGEST_QUERY = 100


@dataclass(frozen=True)
class Scored:
    word: str
    score: float  # A cosine, or for `axis` a position.


@dataclass(frozen=True)
class Ranking:
    query: list[str]  # The words asked about, as the vocabulary spells them.
    results: list[Scored]


class UnknownWord(UserError):
    suggestions: Sequence[str] = ()


@dataclass(eq=False)
class WordVectors:
    words: list[str] = field(repr=False)  # The most frequent first.
    vectors: np.ndarray = field(repr=False)  # [words, dim]
    counts: np.ndarray | None = field(default=None, repr=False)  # Imported vectors have none.
    training: dict[str, Any] = field(default_factory=dict)
    log: list[dict[str, Any]] = field(default_factory=list, repr=False)  # One record an epoch.

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def unit(self) -> np.ndarray:
        """The vectors at length 1, so that a dot product is a cosine."""
        return _unit(self.vectors)

    def __contains__(self, word: str) -> bool:
        return word in self.numbers

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self.numbers[self.find(word)]]

    def find(self, query: str) -> str:
        """The vocabulary's word for what the user typed: 맛있어요 finds 맛있다."""
        if query in self.numbers:
            return query
        typed = unicodedata.normalize("NFC", query.strip())[:_LONGEST_QUERY]
        if not typed:
            raise UserError("Type a word.")
        for spelling in (typed, typed.lower(), typed.replace(" ", "_"), unicodedata.normalize("NFD", typed)):
            if spelling in self.numbers:
                return spelling
        tokens = tokenize(typed, self.training.get("tokenizer", "okt"), content_only=True)
        if len(tokens) == 1 and tokens[0] in self.numbers:
            return tokens[0]
        close = list(dict.fromkeys([token for token in tokens if token in self] + self._spelled_like(typed)))[
            :5
        ]
        if not close:
            raise UnknownWord('"{word}" is not in the vocabulary.', word=typed)
        error = UnknownWord(
            '"{word}" is not in the vocabulary. Try: {close}.', word=typed, close=", ".join(close)
        )
        error.suggestions = close
        raise error

    def similar(self, word: str, top: int = 10) -> Ranking:
        """The nearest words by cosine."""
        query = [self.find(word)]
        return self._nearest(query, self.units(query)[0], top)

    def analogy(self, a: str, b: str, c: str, top: int = 5) -> Ranking:
        """a is to b as c is to what? The words nearest to b - a + c, apart from those three."""
        query = [self.find(word) for word in (a, b, c)]
        return self._nearest(query, np.array([-1, 1, 1], np.float32) @ self.units(query), top)

    def odd(self, words: Sequence[str]) -> Ranking:
        """The words by their cosine to the group's centre, lowest first: the first is the odd one out."""
        query = list(dict.fromkeys(map(self.find, words)))
        if len(query) < 3:
            raise UserError("Finding the odd one out takes at least three different words.")
        units = self.units(query)
        return _ascending(query, query, units @ _unit(units.mean(axis=0)))

    def axis(self, left: str, right: str, words: Sequence[str] = (), top: int = 8) -> Ranking:
        """Words along the line from `left`, at -1, to `right`, at 1.

        Without `words`, the `top` frequent words that lean furthest to each side.
        """
        ends = [self.find(left), self.find(right)]
        start, end = self.units(ends)
        half = (end - start) @ (end - start) / 2
        if half < 1e-9:
            raise UserError("An axis needs two words with different vectors.")
        placed = list(dict.fromkeys(map(self.find, words)))
        if not placed:
            order = [self.words[number] for number in np.argsort(self.unit[:3000] @ (end - start))]
            order, top = [word for word in order if word not in ends], _checked_top(top)
            placed = list(dict.fromkeys(order[:top] + order[-top:]))
        return _ascending(ends, placed, self.units(placed) @ (end - start) / half)

    def units(self, words: Sequence[str]) -> np.ndarray:
        """[words, dim] at length 1, for words as the vocabulary spells them."""
        return self.unit[[self.numbers[word] for word in words]]

    def _nearest(self, query: list[str], direction: np.ndarray, top: int) -> Ranking:
        cosines = self.unit @ _unit(direction)
        cosines[[self.numbers[word] for word in query]] = -np.inf
        top = min(_checked_top(top), len(cosines) - len(set(query)))
        best = np.argpartition(-cosines, top)[:top]
        best = best[np.lexsort((best, -cosines[best]))]
        return Ranking(query, [Scored(self.words[number], float(cosines[number])) for number in best])

    def _spelled_like(self, typed: str) -> list[str]:
        """Compared letter by letter, not syllable by syllable, so that 재밋다 is close to 재밌다."""
        typed = typed.lower()
        letters = set(typed) - {"다"}
        opening = unicodedata.normalize("NFD", typed)[:2]
        first, last = (unicodedata.normalize("NFC", opening + final) for final in ("", "\u11c2"))
        candidates = [
            word for word in self.words if first <= word[:1] <= last or not letters.isdisjoint(word)
        ]
        spellings = {unicodedata.normalize("NFD", word): word for word in candidates[:3000]}
        close = difflib.get_close_matches(unicodedata.normalize("NFD", typed), spellings, 5, 0.55)
        return [spellings[spelling] for spelling in close]


def _checked_top(top: int) -> int:
    return int(require_within("top", top, 1, 10**9))


def _ascending(query: list[str], words: list[str], scores: np.ndarray) -> Ranking:
    return Ranking(query, [Scored(words[index], float(scores[index])) for index in np.argsort(scores)])


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...d,...d", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-12))
