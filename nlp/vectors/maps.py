"""Where to draw the words of an answer."""

from dataclasses import dataclass

import numpy as np

from nlp.vectors.predict import WordVectors
from nlp.vectors.projection import Map, pca, principal_axes, tsne

_ATLAS_WORDS, _CANDIDATES = 700, 2500
_REGIONS = 6


@dataclass(frozen=True)
class Atlas:
    """A map of frequent words."""

    words: list[str]  # The most frequent first.
    layout: Map
    regions: list[int]  # Which part of the map each word lies in.
    names: list[list[str]]  # For each region, its most typical words.


def lay_out(vectors: np.ndarray, method: str, dimensions: int) -> Map:
    return tsne(vectors, dimensions) if method == "tsne" else pca(vectors, dimensions)


def atlas(model: WordVectors, method: str, dimensions: int) -> Atlas:
    """The frequent words that have close neighbours. The rest go with anything, and would blur the map."""
    from sklearn.cluster import KMeans

    frequent = model.unit[:_CANDIDATES]
    closeness = np.sort(frequent @ frequent.T, axis=1)[:, -8:].sum(axis=1)
    chosen = np.sort(np.argsort(-closeness)[:_ATLAS_WORDS])
    words, units = [model.words[number] for number in chosen], frequent[chosen]
    layout = lay_out(units, method, dimensions)
    count = max(1, min(_REGIONS, len(np.unique(layout.points.round(4), axis=0)) // 5))
    regions = KMeans(count, n_init=3, random_state=0).fit_predict(layout.points)
    names = []
    for region in range(count):
        members = np.flatnonzero(regions == region)
        typical = np.argsort(-units[members] @ units[members].mean(axis=0))[:4]
        names.append([words[member] for member in members[typical]])
    return Atlas(words, layout, regions.tolist(), names)


def place(model: WordVectors, base: Atlas, words: list[str]) -> np.ndarray:
    """[words, dimensions] for words off the atlas: by PCA's axes, or for t-SNE beside their nearest."""
    mapped, units, points = model.units(base.words), model.units(words), base.layout.points
    if base.layout.explained:
        return (units - mapped.mean(axis=0)) @ principal_axes(mapped, points.shape[1])[0]
    # Several words may share one nearest word, so they fan out around it.
    turns = 2.4 * np.arange(len(words))
    fan = np.stack([np.cos(turns), np.sin(turns), np.zeros(len(words))], axis=1)[:, : points.shape[1]]
    return points[(units @ mapped.T).argmax(axis=1)] + 0.12 * points.std() * fan


def analogy_plane(model: WordVectors, words: list[str], dimensions: int) -> np.ndarray:
    """[words + 1, dimensions] for a, b, c, the answers, and last b - a + c.

    The first axis runs along the two steps, the second from one pair to the other, and a third shows how
    the steps differ.
    """
    units = np.pad(model.units(words), ((0, 0), (0, 3)))  # Room for three axes, however few the dimensions.
    a, b, c, d = units[:4]
    axes, lengths = np.linalg.qr(np.stack([b - a + d - c, a + b - c - d, b - a - d + c], axis=1))
    axes *= np.where(np.diag(lengths) < 0, -1, 1)
    return (np.vstack([units, b - a + c]) - units[:4].mean(axis=0)) @ axes[:, :dimensions]
