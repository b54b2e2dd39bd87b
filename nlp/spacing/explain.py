"""Why the network gave one gap its probability, found by showing it altered copies of the line."""

from dataclasses import dataclass

import numpy as np

from nlp.core.errors import UserError
from nlp.spacing.characters import to_text
from nlp.spacing.features import BOL, EOL, UNKNOWN
from nlp.spacing.gaps import find_gaps
from nlp.spacing.predict import Spacer, sigmoid
from nlp.spacing.rules import Mode

NEIGHBOURS = 8
_CONTEXT = 64


@dataclass(frozen=True)
class Explanation:
    """The network's own view: no rule is applied. A push is in log-odds, and positive is for a space."""

    probability: float
    characters: list[str]  # Up to NEIGHBOURS on each side.
    gap: int  # The gap is before `characters[gap]`.
    pushes: list[float]  # For each character: how far the logit falls when it is hidden.
    typed_push: float  # The same for hiding all typed spaces.
    revealed: list[float]  # The probability if the line ended after each of `characters[gap:]`.


def explain(spacer: Spacer, text: str, index: int, mode: Mode = "fix") -> Explanation:
    """Explain the gap before character `index`, counted as in the lists of `Spaced`."""
    gaps = find_gaps(text)
    if not 0 <= index < len(gaps) or gaps.first[index]:
        raise UserError("There is no gap at that place. Choose one between two characters of a line.")
    ids, typed, places = spacer.network_input(gaps, mode)
    line = np.flatnonzero(gaps.line_numbers() == gaps.line_numbers()[index])
    whole = slice(places[line[0]] - 1, places[line[-1]] + 2)
    logit = spacer.logits(ids[whole], typed[whole])[places[index] - whole.start]

    context = line[abs(line - index) <= _CONTEXT]
    ids, typed, gap = ids[places[context]], typed[places[context]], index - int(context[0])

    def logit_of(ids: np.ndarray, typed: np.ndarray) -> float:
        return float(spacer.logits(np.r_[BOL, ids, EOL], np.r_[False, typed, False])[gap + 1])

    shown = range(max(0, gap - NEIGHBOURS), min(len(ids), gap + NEIGHBOURS))
    plain = logit_of(ids, typed)
    hidden = [logit_of(np.where(np.arange(len(ids)) == at, UNKNOWN, ids), typed) for at in shown]
    cut = [logit_of(ids[: at + 1], typed[: at + 1]) for at in range(gap, shown.stop)]
    return Explanation(
        probability=float(sigmoid(logit)),
        characters=list(to_text(gaps.codes[context[shown]])),
        gap=gap - shown.start,
        pushes=[plain - without for without in hidden],
        typed_push=plain - logit_of(ids, np.zeros_like(typed)),
        revealed=sigmoid(np.array(cut)).tolist(),
    )
