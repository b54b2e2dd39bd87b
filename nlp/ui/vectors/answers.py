"""The explorer's questions, each answered with a ranking and the points to draw."""

import threading
from dataclasses import asdict
from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np

from nlp.core.errors import UserError
from nlp.ui.requests import Request, unexpected
from nlp.vectors import maps
from nlp.vectors.predict import Ranking, WordVectors
from nlp.vectors.projection import Map

MOST_WORDS = 60

_AROUND = 60
_atlases: WeakKeyDictionary[WordVectors, dict[tuple[str, int], maps.Atlas]] = WeakKeyDictionary()
_drawing_atlas = threading.Lock()  # A class that asks at once waits for one t-SNE, not forty.


class Question(Request):
    model: str
    kind: Literal["neighbours", "atlas", "analogy", "odd", "axis"]
    words: list[str]
    method: Literal["pca", "tsne"] = "pca"
    dimensions: Literal[2, 3] = 2


def answer(model: WordVectors, question: Question) -> dict[str, Any]:
    words, method, dimensions = question.words, question.method, question.dimensions
    match question.kind, words:
        case "neighbours", [word]:
            around = model.similar(word, _AROUND)
            shown = around.query + [each.word for each in around.results]
            cosines = [1.0, *(each.score for each in around.results)]
            layout = maps.lay_out(model.units(shown), method, dimensions)
            return _drawn(Ranking(around.query, around.results[:10]), shown, layout, cosines=cosines)
        case "atlas", [word]:
            return _on_atlas(model, model.similar(word) if word else Ranking([], []), method, dimensions)
        case "analogy", [a, b, c]:
            ranking = model.analogy(a, b, c)
            if not ranking.results:
                raise UserError("The vocabulary has no other word to answer with.")
            shown = ranking.query + [each.word for each in ranking.results]
            return _drawn(ranking, shown, Map(maps.analogy_plane(model, shown, dimensions), []))
        case "odd", _:
            ranking = model.odd(words)
            shown = [each.word for each in ranking.results]
            return _drawn(ranking, shown, maps.lay_out(model.units(shown), "pca", dimensions))
        case "axis", [left, right, *placed]:
            return asdict(model.axis(left, right, placed))
    raise unexpected()


def _on_atlas(model: WordVectors, ranking: Ranking, method: str, dimensions: int) -> dict[str, Any]:
    with _drawing_atlas:
        known = _atlases.setdefault(model, {})
        if (method, dimensions) not in known:
            known[method, dimensions] = maps.atlas(model, method, dimensions)
    atlas = known[method, dimensions]
    extra = [
        word for word in ranking.query + [each.word for each in ranking.results] if word not in atlas.words
    ]
    layout = Map(np.vstack([atlas.layout.points, maps.place(model, atlas, extra)]), atlas.layout.explained)
    return _drawn(ranking, atlas.words + extra, layout, regions=atlas.regions, regionNames=atlas.names)


def _drawn(ranking: Ranking, words: list[str], layout: Map, **more: object) -> dict[str, Any]:
    points = layout.points.astype(float).round(4).tolist()
    return {**asdict(ranking), "words": words, "points": points, "explained": layout.explained, **more}
