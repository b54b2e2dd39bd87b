"""Word vectors in a comparison. Both are cut down to the words they share, so neither wins by size."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nlp import vectors
from nlp.core.comparable import Comparable, Json, Metric, Scored, Suite, Tallies, bands, numbered, phrase
from nlp.core.errors import UserError
from nlp.core.files import read_text
from nlp.core.paths import ASSETS
from nlp.vectors.metrics import read_test, score_analogies, score_similarity
from nlp.vectors.predict import UnknownWord, WordVectors
from nlp.vectors.projection import principal_axes, rotation

_BATCH_EXAMPLES = 512
_LEAST_MOVE = 0.1  # A pair counts as changed once it moves this share of the list nearer to its rated place.
_NEIGHBOURS = 10
_WATCHED, _CANDIDATES = 1_000, 10_000  # The most frequent words; a rare word's neighbours are mostly noise.
_LISTED, _MAPPED = 20, 100

Item = tuple[Any, ...]  # (word, word, rating), or the four words of an analogy.


@dataclass(eq=False)
class Shared(WordVectors):
    whole: int = 0  # How many words the model had before the cut.


def align(a: WordVectors, b: WordVectors) -> tuple[Shared, Shared]:
    words = [word for word in a.words if word in b.numbers]
    if len(words) < 4:
        raise UserError("The two models share only {count} words, too few to compare.", count=len(words))
    first, second = (
        Shared(words, model.vectors[[model.numbers[word] for word in words]], whole=len(model.words))
        for model in (a, b)
    )
    return first, second


def read(path: Path, max_characters: int | None) -> tuple[list[Item], list[str]]:
    if max_characters is not None:
        read_text(path, max_characters)
    pairs, analogies = read_test(path)
    return [*pairs, *analogies], []


def suite(items: Sequence[Item], models: Sequence[WordVectors]) -> Suite:
    """An item with a word that either model lacks is left out."""
    numbers = models[0].numbers
    ranks = [[numbers.get(word, numbers.get(word.lower(), -1)) for word in _words(item)] for item in items]
    known = [item for item, rank in zip(items, ranks, strict=True) if -1 not in rank]
    if not known:
        raise UserError("No example is made only of words that both models know. Use another file.")
    rarest = np.array([max(rank) + 1 for rank in ranks if -1 not in rank])
    is_pair = np.array([len(item) == 3 for item in known])
    slices = {
        phrase("Rank of the rarest word"): bands(
            rarest, [2_000, 8_000], ["1–2,000", "2,001–8,000", "8,001+"]
        ),
        phrase("Kind"): {phrase("Rated pairs"): is_pair, phrase("Analogies"): ~is_pair},
    }
    # Lists of analogies ask for the same answer again and again, so those that do are resampled together.
    groups = numbered([item[:2] if len(item) == 3 else (None, *item[2:]) for item in known])
    return Suite(known, groups, np.full(len(known), 1 / _BATCH_EXAMPLES), slices, len(items) - len(known))


def score(items: Sequence[Item], models: Sequence[WordVectors]) -> Iterator[Scored]:
    is_pair = np.array([len(item) == 3 for item in items])
    pairs: list[Any] = [item for item in items if len(item) == 3]
    analogies: list[Any] = [item for item in items if len(item) == 4]
    for model in models:
        started = time.perf_counter()
        cosines = iter(score_similarity(model, pairs).examples)
        answers = iter(score_analogies(model, analogies).examples)
        outputs: list[Any] = [next(cosines if pair else answers)[1] for pair in is_pair]
        seconds = time.perf_counter() - started
        rows = [
            (1, 0, item[2], output, 0)
            if len(item) == 3
            else (0, 1, 0, 0, output in (item[3], item[3].lower()))
            for item, output in zip(items, outputs, strict=True)
        ]
        names = ("pairs", "analogies", "rating", "cosine", "solved")
        yield Scored(outputs, dict(zip(names, np.array(rows, float).T, strict=True)), seconds)


def weighted_spearman(tallies: Tallies, weights: np.ndarray) -> np.ndarray:
    """`metrics.spearman` for many resamples at once, each given by how often it draws each pair."""
    x, y = (_centred_ranks(tallies[name], weights) for name in ("rating", "cosine"))
    xy, xx, yy = (np.einsum("re,re,re->r", weights, *two) for two in ((x, y), (x, x), (y, y)))
    return xy / np.sqrt(xx * yy)


def gains(a: Tallies, b: Tallies) -> np.ndarray:
    gained, pairs = b["solved"] - a["solved"], a["pairs"] > 0
    if pairs.any():
        once = np.ones((1, pairs.sum()))
        rated, first, second = (
            _centred_ranks(values[pairs], once)[0] for values in (a["rating"], a["cosine"], b["cosine"])
        )
        nearer = (np.abs(first - rated) - np.abs(second - rated)) / pairs.sum()
        gained[pairs] = np.where(np.abs(nearer) >= _LEAST_MOVE, nearer, 0)
    return gained


def answer(model: WordVectors, word: str, context: str) -> Json:
    try:
        ranking = model.similar(word, _NEIGHBOURS)
    except UnknownWord:
        return {"text": "", "word": word, "neighbours": []}
    neighbours = [[each.word, round(each.score, 3)] for each in ranking.results]
    text = ", ".join(each.word for each in ranking.results)
    return {"text": text, "word": ranking.query[0], "neighbours": neighbours}


def extras(a: Shared, b: Shared) -> Json:
    """The frequent words whose neighbours changed most, and both models' words on one pair of axes."""
    before, after = _neighbours(a), _neighbours(b)
    kept = (before[:, :, None] == after[:, None, :]).any(axis=2).mean(axis=1)
    changed = [number for number in np.argsort(kept, kind="stable")[:_LISTED].tolist() if kept[number] < 1]
    spread = np.linspace(0, len(kept) - 1, _MAPPED - len(changed)).astype(int).tolist()
    mapped = list(dict.fromkeys(changed + spread))
    first, second = _aligned(a, b)
    axes, _ = principal_axes(np.concatenate([first[mapped], second[mapped]]), 2)
    return {
        "vocabulary": {"a": a.whole, "b": b.whole, "shared": len(a.words), "watched": len(kept)},
        "neighbours_kept": float(kept.mean()),
        "changed": [
            {
                "word": a.words[number],
                "kept": float(kept[number]),
                "a": [a.words[near] for near in before[number]],
                "b": [a.words[near] for near in after[number]],
            }
            for number in changed
        ],
        "map": {
            "words": [a.words[number] for number in mapped],
            "kept": kept[mapped].tolist(),
            "a": (first[mapped] @ axes).round(4).tolist(),
            "b": (second[mapped] @ axes).round(4).tolist(),
        },
    }


def _neighbours(model: WordVectors) -> np.ndarray:
    """[watched words, neighbours], the nearest first."""
    candidates = model.unit[:_CANDIDATES]
    distances = -candidates[:_WATCHED] @ candidates.T
    np.fill_diagonal(distances, np.inf)
    count = min(_NEIGHBOURS, len(candidates) // 2)
    nearest = distances.argpartition(count, axis=1)[:, :count]
    return np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(axis=1), 1)


def _aligned(a: WordVectors, b: WordVectors) -> tuple[np.ndarray, np.ndarray]:
    """The frequent words' vectors, with B's turned onto A's. The narrower model is padded with zeros."""
    width = max(a.unit.shape[1], b.unit.shape[1])
    first, second = (
        np.pad(unit - unit.mean(axis=0), [(0, 0), (0, width - unit.shape[1])])
        for unit in (a.unit[:_CANDIDATES], b.unit[:_CANDIDATES])
    )
    return first[:_WATCHED], second[:_WATCHED] @ rotation(second, first)


def _centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    order = np.argsort(values)
    _, starts, ties = np.unique(values[order], return_index=True, return_inverse=True)
    sizes = np.add.reduceat(weights[:, order], starts, axis=1)
    ranks = sizes.cumsum(axis=1) - sizes / 2 - sizes.sum(axis=1, keepdims=True) / 2
    return ranks[:, ties[order.argsort()]]


def _words(item: Item) -> tuple[str, ...]:
    return item[:2] if len(item) == 3 else item


TASK = Comparable(
    load=vectors.load,
    metrics=[
        Metric("spearman", phrase("Similarity (Spearman)"), "plain", of_rows=weighted_spearman, only="pairs"),
        Metric(
            "accuracy",
            phrase("Analogies solved"),
            of_sums=lambda s: s["solved"] / s["analogies"],
            only="analogies",
        ),
    ],
    units=("examples", phrase("pairs and answers")),
    probe=[ASSETS / "examples" / "compare" / name for name in ("similarity.csv", "analogies.txt")],
    sample=("음악", ""),
    read=read,
    suite=suite,
    score=score,
    gains=gains,
    show=lambda item: {"words": _words(item), "rating": item[2] if len(item) == 3 else None},
    answer=answer,
    align=align,
    extras=extras,
)
