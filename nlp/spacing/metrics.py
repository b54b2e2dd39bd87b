"""Scores of a spacer against correctly spaced lines."""

from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass

import numpy as np
import regex

from nlp.core.blocks import in_blocks
from nlp.core.errors import UserError
from nlp.spacing.gaps import Gaps, find_gaps
from nlp.spacing.predict import BLOCK_CHARACTERS, Spacer


@dataclass(frozen=True)
class Scores:
    """Counts over every character that is not white space, each with a space before it or not."""

    spaces_found: int = 0
    spaces_missed: int = 0
    false_spaces: int = 0
    non_spaces_kept: int = 0
    lines: int = 0
    lines_right: int = 0

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def spaces(self) -> int:
        return self.spaces_found + self.spaces_missed

    @property
    def non_spaces(self) -> int:
        return self.false_spaces + self.non_spaces_kept

    @property
    def characters(self) -> int:
        return self.spaces + self.non_spaces

    @property
    def accuracy(self) -> float:
        return _share(self.spaces_found + self.non_spaces_kept, self.characters)

    @property
    def non_space_accuracy(self) -> float:
        return _share(self.non_spaces_kept, self.non_spaces)

    @property
    def precision(self) -> float:
        return _share(self.spaces_found, self.spaces_found + self.false_spaces)

    @property
    def recall(self) -> float:
        """Also the accuracy on spaces."""
        return _share(self.spaces_found, self.spaces)

    @property
    def f1(self) -> float:
        return _share(2 * self.spaces_found, self.spaces + self.spaces_found + self.false_spaces)

    @property
    def line_accuracy(self) -> float:
        return _share(self.lines_right, self.lines)

    def report(self) -> dict[str, float]:
        names = ("accuracy", "non_space_accuracy", "precision", "recall", "f1", "line_accuracy")
        totals = ("characters", "spaces", "non_spaces")
        derived = {name: getattr(self, name) for name in names + totals}
        return {**derived, "space_accuracy": self.recall, **asdict(self)}


def without_spaces(text: str) -> str:
    """Tabs and line ends stay."""
    return regex.sub(r"\p{Zs}+", "", text)


def score(correct: str, predicted: str) -> Scores:
    """Compare two texts that differ in their spaces alone."""
    truth = find_gaps(correct)
    by_line = count_lines(truth, truth.typed, truth.typed_in(find_gaps(predicted)))
    return Scores(**{name: int(counts.sum()) for name, counts in by_line.items()})


def count_lines(gaps: Gaps, correct: np.ndarray, guess: np.ndarray) -> dict[str, np.ndarray]:
    """The fields of `Scores`, each with one entry a line."""
    outcomes = 4 * gaps.line_numbers() + 2 * correct + guess
    kept, false, missed, found = np.bincount(outcomes, minlength=4 * gaps.first.sum()).reshape(-1, 4).T
    counts = found, missed, false, kept, np.ones_like(kept), missed + false == 0
    return dict(zip(vars(Scores()), counts, strict=True))


def evaluate_lines(spacer: Spacer, lines: Iterable[str], threshold: float = 0.5) -> Scores:
    """Remove every space from each line, restore them, and count."""
    total = Scores()
    for block in in_blocks(lines, BLOCK_CHARACTERS):
        text = "\n".join(" ".join(line.split()) for line in block)
        total += score(text, spacer.apply(without_spaces(text), threshold=threshold).text)
    if not total.lines:
        raise UserError("There is no text to score.")
    return total


def _share(part: int, whole: int) -> float:
    """Of nothing, nothing was got wrong. Without a branch, so that it also takes arrays of counts."""
    return (part + (whole == 0)) / (whole + (whole == 0))
