"""What the network reads at each position: the character, two hashed n-grams, and the typed space."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nlp.spacing.characters import BEGIN, FOREIGN, CodeTable, fold
from nlp.spacing.gaps import Gaps, previous

PAD, UNKNOWN, BOL, EOL = range(4)
_MOST_CHARACTERS = 4000
# Checkpoints depend on this multiplier, 2^64 over the golden ratio, and on `_hash`.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Features = dict[str, np.ndarray]


class Vocabulary:
    """Characters are numbered from 4, after PAD, UNKNOWN, BOL and EOL."""

    def __init__(self, characters: Sequence[str], folded: bool = True) -> None:
        self.characters, self.folded = list(characters), folded
        index = {character: number for number, character in enumerate(characters, EOL + 1)}
        self.ids = CodeTable(lambda c: index.get(fold(c) if folded else c, UNKNOWN), BOL, EOL)

    def __len__(self) -> int:
        return len(self.characters) + EOL + 1

    @classmethod
    def from_counts(cls, counts: np.ndarray) -> "Vocabulary":
        """`counts[code]` is how often the code occurs. Characters seen once are left to train UNKNOWN."""
        totals: Counter[str] = Counter()
        for code in np.flatnonzero(counts[:BEGIN]):
            totals[fold(chr(code))] += int(counts[code])
        return cls([character for character, count in totals.most_common(_MOST_CHARACTERS) if count > 1])


def informative(gaps: Gaps) -> np.ndarray:
    """The gaps whose spaces the network learns and is shown.

    People who leave their Korean unspaced still space their English, so those spaces are no evidence.
    """
    return ~gaps.first & ~gaps.between(FOREIGN)


def features(ids: np.ndarray, typed: np.ndarray) -> Features:
    """All arrays are (..., length). The n-grams straddle the gap before each character.

    The last axis wraps around, which for whole lines only ever pairs an EOL with a BOL.
    """
    ids = ids.astype(np.int64)
    pair = previous(ids) << 20 | ids
    triple = pair << 20 | previous(ids[..., ::-1])[..., ::-1]
    return {
        "character": ids,
        "typed": typed.astype(np.int64),
        "bigram": _hash(pair),
        "trigram": _hash(triple),
    }


def _hash(keys: np.ndarray) -> np.ndarray:
    """31 bits. Each table takes them modulo its own size."""
    mixed = keys.view(np.uint64) * _MULTIPLIER
    mixed = (mixed ^ mixed >> np.uint64(32)) * _MULTIPLIER
    return (mixed >> np.uint64(33)).view(np.int64)
