"""The `/vectors` endpoints."""

from dataclasses import asdict
from typing import Any

from nlp.core.schedule import require_within
from nlp.ui.endpoints import endpoint
from nlp.ui.shell import Shell
from nlp.ui.vectors.explore import check_words
from nlp.ui.vectors.models import Models

_MOST_RESULTS = 1000


def build(shell: Shell, models: Models) -> None:
    def similar(word: str, top: int = 10, model: str = "vectors") -> dict[str, Any]:
        """A word's `vector`, and its nearest neighbours by cosine as `results`.

        `query` holds the word as the vocabulary spells it: 맛있어요 is read as 맛있다.
        """
        check_words(shell, [word])
        opened = models.open(model)
        ranking = opened.similar(word, _bounded(top))
        return {**asdict(ranking), "vector": opened[ranking.query[0]].tolist()}

    def analogy(a: str, b: str, c: str, top: int = 5, model: str = "vectors") -> dict[str, Any]:
        """a is to b as c is to what? `results` are the words nearest to b - a + c."""
        check_words(shell, [a, b, c])
        return asdict(models.open(model).analogy(a, b, c, _bounded(top)))

    def odd(words: list[str], model: str = "vectors") -> dict[str, Any]:
        """The words by their cosine to the group's centre. The first of `results` is the odd one out."""
        return asdict(models.open(model).odd(check_words(shell, words)))

    def axis(left: str, right: str, words: list[str] | None = None, model: str = "vectors") -> dict[str, Any]:
        """Words on the line from `left`, at -1, to `right`, at 1. By default, those that lean furthest."""
        check_words(shell, [left, right, *(words or ())])
        return asdict(models.open(model).axis(left, right, words or ()))

    endpoint(shell, "vectors", similar)
    endpoint(shell, "vectors_analogy", analogy)
    endpoint(shell, "vectors_odd", odd)
    endpoint(shell, "vectors_axis", axis)


def _bounded(top: int) -> int:
    return int(require_within("top", top, 1, _MOST_RESULTS))
