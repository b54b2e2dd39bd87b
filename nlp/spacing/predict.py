"""Spacing text: the network's probabilities, overruled where a rule applies."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from nlp.core.errors import UserError
from nlp.spacing.features import informative
from nlp.spacing.gaps import Gaps, find_gaps
from nlp.spacing.rules import Mode, WordList, ruled_gaps
from nlp.spacing.runtime import Runtime
from nlp.spacing.store import Checkpoint

BLOCK_CHARACTERS = 250_000
# A network that cannot see typed spaces, such as the tutorial's, has this added to the logit at each one.
_TYPED_EVIDENCE = 4.0


@dataclass(frozen=True)
class Spaced:
    """Each list is about the gap before each character: each grapheme cluster that is not white space."""

    text: str
    probabilities: list[float]  # Of a space. Exactly 0 or 1 where a rule decides.
    offsets: list[int]  # Where the character starts in the input, in code points.
    typed: list[bool]  # The input has a space there.
    spaced: list[bool]  # `text` has a space there.
    ruled: list[bool]  # A rule decided, not the network.

    def __str__(self) -> str:
        return self.text


class Spacer:
    def __init__(self, saved: Checkpoint, device: str) -> None:
        self.checkpoint, self.device = saved, device
        self._runtime = Runtime(saved, device)

    def apply(
        self, text: str, mode: Mode = "fix", *, threshold: float = 0.5, words: Iterable[str] | WordList = ()
    ) -> Spaced:
        """Restore the spaces of a text of any number of lines. Only spaces change.

        `fix` adds and removes spaces, `add` only adds, and `redo` ignores those typed between Hangul.
        """
        gaps = find_gaps(text)
        probabilities, ruled = self.probabilities(gaps, mode, _word_list(words))
        spaced = _decide(probabilities, threshold)
        columns = (probabilities, gaps.offsets, gaps.typed, spaced, ruled)
        return Spaced(gaps.write(spaced), *(column.tolist() for column in columns))

    def stream(
        self,
        file: TextIO,
        mode: Mode = "fix",
        *,
        threshold: float = 0.5,
        words: Iterable[str] | WordList = (),
    ) -> Iterator[str]:
        """The spaced text of an open file, in pieces, with flat memory."""
        word_list = _word_list(words)
        size = 1 if file.isatty() else BLOCK_CHARACTERS
        # Only a line of over a million characters is cut, and then no space is added at the cut.
        while block := file.read(size):
            gaps = find_gaps(block if block.endswith("\n") else block + file.readline(4 * BLOCK_CHARACTERS))
            yield gaps.write(_decide(self.probabilities(gaps, mode, word_list)[0], threshold))

    def probabilities(self, gaps: Gaps, mode: Mode, words: WordList) -> tuple[np.ndarray, np.ndarray]:
        """The probability of a space in each gap, and whether a rule set it."""
        ruled, ruled_spaces = ruled_gaps(gaps, mode, words)
        ids, typed, places = self.network_input(gaps, mode)
        chances = sigmoid(self.logits(ids, typed)[places])
        return np.where(ruled, ruled_spaces, chances), ruled

    def network_input(self, gaps: Gaps, mode: Mode) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Ids and typed spaces with BOL and EOL around each line, and each character's place among them."""
        codes, places = gaps.framed()
        typed = np.zeros(len(codes), bool)
        typed[places] = gaps.typed & informative(gaps) & (mode != "redo")
        return self.checkpoint.vocabulary.ids(codes), typed, places

    def logits(self, ids: np.ndarray, typed: np.ndarray) -> np.ndarray:
        logits = self._runtime.logits(ids, typed)
        return logits if self.checkpoint.sizes.typed else logits + _TYPED_EVIDENCE * typed


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2)


def _decide(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    if not 0 < threshold < 1:
        raise UserError("The threshold must be between 0 and 1.")
    return probabilities > threshold


def _word_list(words: Iterable[str] | WordList) -> WordList:
    return words if isinstance(words, WordList) else WordList([words] if isinstance(words, str) else words)
