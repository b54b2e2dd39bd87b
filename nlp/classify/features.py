"""The n-grams of characters and words that a text holds, each known by a 32-bit hash.

A block of texts is hashed at once, as one array of code points. Checkpoints depend on every constant here.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from nlp.classify.cleaning import spread
from nlp.classify.predict import BLOCK_CHARACTERS
from nlp.core import checkpoint
from nlp.core.blocks import in_blocks
from nlp.core.device import cores

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_SYLLABLE, _SYLLABLES, _FINALS = 0xAC00, 11_172, 28

Grams = tuple[np.ndarray, np.ndarray, np.ndarray]  # Hashes, and the places where they start and end.
Block = tuple[np.ndarray, np.ndarray]  # Each text's hashes in turn, and where each text's begin and end.


class Vocabulary:
    def __init__(self, keys: np.ndarray) -> None:
        self.keys, self._index = keys, pd.Index(keys)
        self._index.get_indexer(keys[:1])  # pandas builds its hash table at first use, without a lock.

    @classmethod
    def learn(cls, texts: Sequence[str], least: int = 1) -> tuple["Vocabulary", csr_array]:
        """Every n-gram that at least `least` of the texts hold, and their `matrix`."""
        with ThreadPoolExecutor(cores()) as pool:
            blocks = list(pool.map(_by_text, in_blocks(texts, BLOCK_CHARACTERS)))
            keys, counts = np.unique(np.concatenate([hashes for hashes, _ in blocks]), return_counts=True)
            vocabulary = cls(keys[counts >= least])
            return vocabulary, vstack(list(pool.map(vocabulary._matrix, blocks)), format="csr")

    @classmethod
    def read(cls, folder: Path, tensors: checkpoint.Tensors) -> "Vocabulary":
        keys = tensors.get("ngrams")
        if keys is None or keys.dtype != np.int32 or keys.ndim != 1 or not pd.Index(keys).is_unique:
            raise checkpoint.damaged(folder, checkpoint.WEIGHTS)
        return cls(keys)

    def matrix(self, texts: Sequence[str]) -> csr_array:
        """[texts, n-grams]: whether the text holds the n-gram."""
        return self._matrix(_by_text(texts))

    def _matrix(self, block: Block) -> csr_array:
        hashes, rows = block
        columns = self._index.get_indexer(hashes)
        known = np.flatnonzero(columns >= 0)
        places = columns[known].astype(np.int32), known.searchsorted(rows).astype(np.int32)
        return csr_array((np.ones(len(known), bool), *places), (len(rows) - 1, len(self.keys)))

    def share_out(self, text: str, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Each of a text's n-grams gives its row of `values` equally to all the characters that spell it.

        `columns` are those of the text's row of `matrix`. Returns [characters, values].
        """
        hashes, starts, ends = map(np.concatenate, zip(*_grams(_codes([text])), strict=True))
        found = self._index.get_indexer(hashes)
        known = found >= 0
        rows = pd.Index(columns).get_indexer(found[known])
        # The spaces that frame the text belong to its first and last character.
        starts = (starts[known] - 1).clip(0, len(text) - 1)
        ends = (ends[known] - 1).clip(starts + 1, len(text))
        return spread(values[rows] / np.bincount(rows)[rows, None], starts, ends, len(text))


def _codes(texts: Sequence[str]) -> np.ndarray:
    """Each text between two spaces, and a 0 after it."""
    joined = "".join([f" {text} \0" if text else "\0" for text in texts])
    return np.frombuffer(joined.encode("utf-32-le"), np.uint32)


def _by_text(texts: Sequence[str]) -> Block:
    codes = _codes(texts)
    text_at = np.cumsum(codes == 0) << 32
    # One sort of (text, hash) groups the hashes by text and brings a text's repeats together.
    pairs = np.sort(np.concatenate([text_at[starts] + hashes for hashes, starts, _ in _grams(codes)]))
    pairs = np.append(pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]])
    return pairs.astype(np.int32), pairs.searchsorted((np.arange(len(texts) + 1) << 32) - (1 << 31))


def _grams(codes: np.ndarray) -> Iterator[Grams]:
    """One kind of n-gram at a time. At most one of a kind starts at a place."""
    yield from _character_grams(codes)
    yield from _word_grams(codes)


def _character_grams(codes: np.ndarray) -> Iterator[Grams]:
    """Runs of one to five characters, and two more kinds for Korean."""
    wide = codes.astype(np.uint64)
    syllable = codes - np.uint32(_FIRST_SYLLABLE) < _SYLLABLES
    # Endings merge into a stem's last syllable (보, 본, 볼), so it also counts without its final consonant.
    opened = (wide - _FIRST_SYLLABLE) // _FINALS + (1 << 32)
    starts, hashes = np.arange(len(codes)), np.ones(len(codes), np.uint64)
    for length in range(1, 6):
        going = codes[starts + length - 1] > 0
        starts, hashes = starts[going], hashes[going]
        last = starts + length - 1
        if length <= 3:
            at = np.flatnonzero(syllable[last])
            yield _short(_mix(hashes[at], opened[last[at]])), starts[at], last[at] + 1
        hashes = _mix(hashes, wide[last])
        yield _short(hashes), starts, last + 1

    # Korean spacing varies, so runs of syllables are also read straight across spaces.
    places = np.flatnonzero(codes != ord(" "))
    firsts = np.flatnonzero(syllable[places])
    hashes = _mix(np.full(len(firsts), 2, np.uint64), wide[places[firsts]])
    for length in range(2, 5):
        going = syllable[places[firsts + length - 1]]
        firsts, last = firsts[going], places[firsts[going] + length - 1]
        hashes = _mix(hashes[going], wide[last])
        yield _short(hashes), places[firsts], last + 1


def _word_grams(codes: np.ndarray) -> Iterator[Grams]:
    """Words, which are runs of letters and digits, and pairs of them."""
    inside = np.strings.isalnum(codes.view("U1"))
    starts, ends = np.flatnonzero(np.diff(inside, prepend=False)).reshape(-1, 2).T
    offsets = np.cumsum(ends - starts) - (ends - starts)
    positions = np.flatnonzero(inside) - np.repeat(starts, ends - starts)
    letters = _mix(_mix(codes[inside].astype(np.uint64), positions.astype(np.uint64) << 32) * _MULTIPLIER, 0)
    hashes = np.add.reduceat(letters, offsets)
    yield _short(hashes), starts, ends
    at = np.flatnonzero(np.diff(np.flatnonzero(codes == 0).searchsorted(starts)) == 0)
    yield _short(_mix(hashes[at], hashes[at + 1])), starts[at], ends[at + 1]


def _mix(hashes: np.ndarray, codes: np.ndarray | int) -> np.ndarray:
    return (hashes ^ hashes >> np.uint64(31)) * _MULTIPLIER + codes


def _short(hashes: np.ndarray) -> np.ndarray:
    """32 bits, never all 0."""
    return np.maximum((hashes ^ hashes >> np.uint64(29)) * _MULTIPLIER >> np.uint64(32), 1).astype(np.int32)
