"""What the bundled reader is told about each morpheme: its ids, and how it matches the question."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nlp.qa.morphemes import NEW_SENTENCE

Rows = NDArray[np.int32]

# The columns of a row. IDENTITY is equal for equal forms, known to the vocabulary or not.
# LETTERS are the form's first two and last two.
IDENTITY, WORD, TAG, GAP, LENGTH = range(5)
LETTERS = slice(5, 9)
COLUMNS = 9
PAD, START, SEPARATOR, MASK, UNKNOWN = range(5)
RESERVED = ("[PAD]", "[CLS]", "[SEP]", "[MASK]", "[UNK]")
MATCHES = 13


@dataclass(frozen=True)
class Vocabulary:
    """Words (most frequent first), letters and tags. Each list starts with RESERVED."""

    words: Sequence[str]
    letters: Sequence[str]
    tags: Sequence[str]

    @cached_property
    def _ids(self) -> list[dict[str, int]]:
        lists = (self.words, self.letters, self.tags)
        return [{name: number for number, name in enumerate(names)} for names in lists]

    def rows(self, morphemes: Iterable[Sequence]) -> Rows:
        """One row of COLUMNS ids for each (form, tag, gap, ...)."""
        words, letters, tags = self._ids
        rows = []
        for form, tag, gap, *_ in morphemes:
            inner = (form[1], form[-2]) if len(form) > 1 else ("[PAD]", "[PAD]")
            rows.append(
                (
                    zlib.crc32(form.encode(errors="replace")) >> 1,
                    words.get(form, UNKNOWN),
                    tags.get(tag, UNKNOWN),
                    gap,
                    min(len(form), 8),
                    *[letters.get(letter, UNKNOWN) for letter in (form[:1], *inner, form[-1:])],
                )
            )
        return np.array(rows, dtype=np.int32).reshape(-1, COLUMNS)


def pair(question: Rows, passage: Rows) -> tuple[Rows, NDArray[np.float32]]:
    """The input for `[CLS] question [SEP] passage`: rows (L, COLUMNS) and matches (L, MATCHES)."""
    offset = len(question) + 2
    rows = np.zeros((offset + len(passage), COLUMNS), np.int32)
    rows[0, WORD], rows[offset - 1, WORD] = START, SEPARATOR
    rows[1 : offset - 1], rows[offset:] = question, passage
    rows[:offset, GAP] = 0  # A question reads the same however it is spaced.
    matches = np.zeros((len(rows), MATCHES), np.float32)
    asked, told = matches[1 : offset - 1], matches[offset:]
    told[:, 0] = 1
    if len(question):
        _match_words(question, passage, asked, told)
        _match_letters(question, passage, asked, told)
    return rows, matches


def _match_words(
    question: Rows, passage: Rows, asked: NDArray[np.float32], told: NDArray[np.float32]
) -> None:
    same = question[:, IDENTITY, None] == passage[:, IDENTITY]  # (Q, P)
    counts = same.sum(1)
    # By Zipf's law the logarithm of a word's rank stands in for its IDF.
    rank = np.where(question[:, WORD] == UNKNOWN, 60_000, question[:, WORD])
    weight = np.maximum(np.log(rank + 1, dtype=np.float32) / 7 - 0.55, 0.02)
    rarity = weight / np.maximum(counts, 1).astype(np.float32)
    hits = same.astype(np.float32)
    asked[:, 1], told[:, 1] = counts > 0, same.any(0)
    asked[:, 2], told[:, 2] = rarity * (counts > 0), np.minimum(rarity @ hits, 1.5)

    bigrams = same[:-1, :-1] & same[1:, 1:]
    asked[1:, 3] = asked[:-1, 4] = bigrams.any(1)
    told[1:, 3] = told[:-1, 4] = bigrams.any(0)

    # How much of the question each sentence covers, and each morpheme's neighbourhood.
    begins = passage[:, GAP] == NEW_SENTENCE
    begins[0] = True
    in_sentence = np.logical_or.reduceat(same, begins.nonzero()[0], axis=1)  # (Q, sentences)
    coverage = weight @ in_sentence / weight.sum()
    sentence = begins.cumsum() - 1
    asked[:, 5], told[:, 5] = in_sentence[:, coverage.argmax()], coverage[sentence]
    told[:, 6] = told[:, 5] / max(coverage.max(), 1e-6)
    near = np.convolve(told[:, 2], np.full(10, 0.5, np.float32))
    told[1:, 7], told[:-1, 8] = near[: len(told) - 1], near[10:]


def _match_letters(
    question: Rows, passage: Rows, asked: NDArray[np.float32], told: NDArray[np.float32]
) -> None:
    """Kiwi often cuts an unknown name in two ways, but the two still share their syllables."""
    both = np.concatenate([question[:, LETTERS], passage[:, LETTERS]])
    letters = np.where(both > UNKNOWN, both, 0)
    before = np.concatenate([[0], letters[:-1, 3]])
    left = np.stack([before, letters[:, 0], letters[:, 2]], axis=1)
    right = letters[:, [0, 1, 3]]
    bigrams = np.where(left * right > 0, (left * 4099 + right) % 65_521 + 1, 0)
    size = len(question)
    for out, own, other in (
        (asked, slice(size), slice(size, None)),
        (told, slice(size, None), slice(size)),
    ):
        out[:, 9:12] = _among(bigrams[own], bigrams[other])
        out[:, 12] = _among(letters[own, ::3], letters[other]).sum(1) / 2


def _among(codes: NDArray[np.integer], others: NDArray[np.integer]) -> NDArray[np.bool_]:
    """`np.isin` for codes under 65,536, several times as fast. Code 0 is never found."""
    seen = np.zeros(65_536, np.bool_)
    seen[others] = True
    seen[0] = False
    return seen[codes]
