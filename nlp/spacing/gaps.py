"""A text as the characters that a reader sees and the gap before each, and the way back to text."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import regex

from nlp.spacing import characters as kind
from nlp.spacing.characters import BEGIN, END, kinds_of, to_codes, to_text

_SPACE = ord(" ")
_MAY_CLUSTER = regex.compile(rf"\S?(?:{kind.JOINING_CLASS}+\S?)+")
_CLUSTER = regex.compile(r"\X")


@dataclass(frozen=True)
class Gaps:
    """Each array has one entry a character: a grapheme cluster that is not white space."""

    source: np.ndarray  # The text's code points. The only array of another length.
    offsets: np.ndarray  # Where the character starts in `source`.
    codes: np.ndarray  # Its first code point once composed, so that NFD reads as NFC.
    kinds: np.ndarray
    first: np.ndarray  # It opens a line or follows a tab.
    typed: np.ndarray  # White space stands before it on its line.
    single: np.ndarray  # That white space is one plain space, the only kind that is ever removed.

    def __len__(self) -> int:
        return len(self.codes)

    def after(self, bit: int) -> np.ndarray:
        """Whether the character after the gap is of this kind."""
        return (self.kinds & bit).astype(bool)

    def before(self, bit: int) -> np.ndarray:
        return previous(self.after(bit)) & ~self.first

    def between(self, bit: int) -> np.ndarray:
        """Whether both characters are of this kind, or of the same one of these kinds."""
        return (previous(self.kinds) & self.kinds & bit).astype(bool) & ~self.first

    def line_numbers(self) -> np.ndarray:
        return self.first.cumsum() - 1

    def typed_in(self, other: "Gaps") -> np.ndarray:
        """Which of these gaps hold a space in `other`, the same text spaced differently.

        Matched by code point, since a space before a combining mark changes what counts as a character.
        """
        ours, theirs = (np.cumsum(kinds_of(g.source) & kind.BLANK == 0)[g.offsets] for g in (self, other))
        return np.isin(ours, theirs[other.typed])

    def framed(self) -> tuple[np.ndarray, np.ndarray]:
        """The codes with BEGIN and END around each line, and each character's place among them."""
        places = np.arange(len(self)) + 2 * self.line_numbers() + 1
        codes = np.full(len(self) + 2 * int(self.first.sum()), END, np.int32)
        codes[places] = self.codes
        codes[places[self.first] - 1] = BEGIN
        return codes, places

    def write(self, spaced: np.ndarray) -> str:
        """The text with a space where `spaced` says. Nothing but spaces can differ from the source."""
        added = self.offsets[spaced & ~self.typed]
        removed = self.offsets[~spaced & self.single] - 1
        # Each code point is written once, a removed space never, and the first of two copies becomes a space.
        copies = np.ones(len(self.source), np.intp)
        copies[added], copies[removed] = 2, 0
        written = self.source.repeat(copies)
        written[copies.cumsum()[added] - 2] = _SPACE
        return to_text(written)


def previous(values: np.ndarray) -> np.ndarray:
    """`np.roll(values, 1, axis=-1)`, whose overhead would be a fifth of the time for a sentence."""
    return np.concatenate((values[..., -1:], values[..., :-1]), axis=-1)


def find_gaps(text: str) -> Gaps:
    source = to_codes(text)
    kinds = kinds_of(source)
    blank = kinds & kind.BLANK != 0
    starts, composed = ~blank, source
    if (kinds & kind.JOINING).any():
        composed = source.copy()
        for stretch in _MAY_CLUSTER.finditer(text):
            for cluster in _CLUSTER.finditer(text, *stretch.span()):
                starts[cluster.start() + 1 : cluster.end()] = False
                # Normalising is quadratic in a pile of marks, and the first few decide the base.
                composed[cluster.start()] = ord(unicodedata.normalize("NFC", cluster[0][:4])[0])
    offsets = np.flatnonzero(starts)
    blanks_so_far, breaks_so_far = blank.cumsum()[offsets], (kinds & kind.BREAK != 0).cumsum()[offsets]
    blanks = blanks_so_far - previous(blanks_so_far)
    first = breaks_so_far != previous(breaks_so_far)
    first[:1] = True
    typed = (blanks > 0) & ~first
    single = typed & (blanks == 1) & (source[offsets - 1] == _SPACE)
    codes = composed[offsets]
    return Gaps(source, offsets, codes, kinds_of(codes), first, typed, single)
