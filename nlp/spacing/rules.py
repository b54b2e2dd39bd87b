"""The gaps that the network does not decide: addresses, numbers, foreign words and the user's word list."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import regex

from nlp.core.errors import UserError
from nlp.core.files import read_lines
from nlp.spacing.characters import FOREIGN, HANGUL, JAMO, MARK, to_text
from nlp.spacing.gaps import Gaps, find_gaps, previous

Mode = Literal["fix", "add", "redo"]
MODES: tuple[Mode, ...] = get_args(Mode)

# What follows the scheme or the host. Hangul belongs to it after / = # _ +, unless it starts as a particle.
_ADDRESS = regex.compile(
    r"(?:://(?<=[A-Za-z]://)|/(?<=[A-Za-z0-9]\.[A-Za-z]{2,6}/)|\?(?<=\.[a-z]{2,6}\?))"
    r"(?:[!-~]|(?<=[/=#_+])(?!에|으로|를|을)\p{Hangul}+)*+"
)
# The punctuation inside 1,234.56, 12:30, help@example.com, don't and snake_case.
_LINK = regex.compile(r"(?<=[\p{Latin}\d])(?:[-._/:@'’&+#=%\\]++(?=[\p{Latin}\d])|(?<=\d),(?=\d))")


class WordList:
    """Spellings that always win: `서울숲역` is never split, and `딥 러닝` always is."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._spaces: dict[str, list[bool]] = {}
        self._lengths: defaultdict[int, set[int]] = defaultdict(set)
        if not (text := "\n".join(entries)):
            return
        gaps = find_gaps(text)
        letters, typed = to_text(gaps.codes), gaps.typed.tolist()
        bounds = [*np.flatnonzero(gaps.first).tolist(), len(gaps)]
        for start, end in pairwise(bounds):
            word, spaces = letters[start:end], typed[start + 1 : end]
            if self._spaces.setdefault(word, spaces) != spaces:
                raise UserError('The word list spaces "{word}" in two ways. Keep one.', word=word)
            self._lengths[ord(word[0])].add(len(word))

    def __len__(self) -> int:
        return len(self._spaces)

    @classmethod
    def read(cls, path: str | Path) -> "WordList":
        return cls(read_lines(path))

    def find(self, gaps: Gaps) -> tuple[np.ndarray, np.ndarray]:
        """Which gaps lie inside an entry, and which of them it spaces. Of two entries the longer wins."""
        listed, spaced = np.zeros((2, len(gaps)), bool)
        letters, lines = to_text(gaps.codes), gaps.line_numbers()
        matches = [
            (length, start)
            for start in np.flatnonzero(np.isin(gaps.codes, list(self._lengths))).tolist()
            for length in self._lengths[ord(letters[start])]
            if start + length <= len(letters)
            and letters[start : start + length] in self._spaces
            and lines[start] == lines[start + length - 1]
        ]
        for length, start in sorted(matches):
            listed[start + 1 : start + length] = True
            spaced[start + 1 : start + length] = self._spaces[letters[start : start + length]]
        return listed, spaced


def ruled_gaps(gaps: Gaps, mode: Mode, words: WordList) -> tuple[np.ndarray, np.ndarray]:
    """Which gaps a rule decides, and which of those have a space."""
    if mode not in MODES:
        raise UserError('"{mode}" is not a mode. Choose fix, add or redo.', mode=mode)
    in_address, beside_address, linked = _patterns(gaps)
    lines, to_hangul = gaps.line_numbers(), gaps.after(HANGUL)
    korean_line = np.bincount(lines, to_hangul)[lines] > 0
    repeated = (gaps.codes == previous(gaps.codes)) & ~to_hangul
    whole = in_address | linked | repeated | gaps.between(FOREIGN | JAMO)
    may_add = korean_line & ~(gaps.typed | gaps.first | whole)

    loose = gaps.single & ~gaps.after(MARK) & (mode != "add")
    hangul = gaps.between(HANGUL) if mode == "redo" else gaps.before(HANGUL) | to_hangul
    may_remove = loose & hangul & ~beside_address

    if not words:
        return ~(may_add | may_remove), gaps.typed
    listed, listed_spaces = words.find(gaps)
    listed &= ~in_address & (loose | ~gaps.typed)
    return listed | ~(may_add | may_remove), np.where(listed, listed_spaces, gaps.typed)


def _patterns(gaps: Gaps) -> np.ndarray:
    """The gaps inside an address, the gap that ends one, and the gaps around linking punctuation."""
    if not gaps.after(FOREIGN).any():  # Even an address has a letter, and most sentences have none.
        return np.zeros((3, len(gaps)), bool)
    # The patterns read the text composed, with one space for any white space.
    parted = gaps.typed | gaps.first
    places = np.arange(len(gaps)) + np.cumsum(parted)
    view = np.full(len(gaps) + int(parted.sum()) + 2, ord(" "), np.int32)
    view[places] = gaps.codes
    text = to_text(view)
    found = np.zeros((3, len(view)), bool)
    for address in _ADDRESS.finditer(text):
        found[0, address.start() : address.end()] = True
        found[1, address.end() + 1] = True
    for link in _LINK.finditer(text):
        found[2, link.start() : link.end() + 1] = True
    return found[:, places]
