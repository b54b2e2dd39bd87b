"""What `assets/js/spacing.js` draws: a text's characters and the gap before each."""

import json
from itertools import pairwise
from typing import Any

from nlp.core.paths import ASSETS
from nlp.spacing.predict import Spaced


def shaded(source: str, result: Spaced) -> dict[str, Any]:
    """The text is cut here, since JavaScript would count its characters differently."""
    pieces = [source[start:end] for start, end in pairwise([0, *result.offsets, len(source)])]
    characters = [piece.rstrip() for piece in pieces]
    return {
        "characters": characters[1:],
        # The white space before each character, and after the last.
        "blanks": [piece[len(character) :] for piece, character in zip(pieces, characters, strict=True)],
        "probabilities": [round(probability, 6) for probability in result.probabilities],
        "typed": list(map(int, result.typed)),
        "ruled": list(map(int, result.ruled)),
    }


def examples(view: str) -> list[str]:
    return json.loads((ASSETS / "examples" / "spacing.json").read_text("utf-8"))[view]
