"""Where to draw the words of an answer."""

from dataclasses import dataclass

import numpy as np

from nlp.vectors.predict import WordVectors
from nlp.vectors.projection import Map, pca, principal_axes, tsne

ATLAS_WORDS = 1000
_REGIONS = 6


@dataclass(frozen=True)
class Atlas:
    """A map of the most frequent words."""

    layout: Map
    regions: np.ndarray  # [words]: which cluster each belongs to
    names: list[list[str]]  # For each cluster, the words nearest to its centre.


def lay_out(vectors: np.ndarray, method: str, dimensions: int) -> Map:
    return tsne(vectors, dimensions) if method == "tsne" else pca(vectors, dimensions)


def atlas(model: WordVectors, method: str, dimensions: int) -> Atlas:
    from sklearn.cluster import KMeans

    units = model.unit[:ATLAS_WORDS]
    count = max(1, min(_REGIONS, len(np.unique(units.round(4), axis=0)) // 5))
    clusters = KMeans(count, n_init=3, random_state=0).fit(units)
    closeness = clusters.cluster_centers_ @ units.T + 2 * (clusters.labels_ == np.arange(count)[:, None])
    names = [[model.words[number] for number in np.argsort(-row)[:2]] for row in closeness]
    return Atlas(lay_out(units, method, dimensions), clusters.labels_, names)


def place(model: WordVectors, base: Atlas, words: list[str]) -> np.ndarray:
    """[words, dimensions] for words that the atlas lacks: by PCA's axes, or for t-SNE among their nearest."""
    mapped, units, points = model.unit[:ATLAS_WORDS], model.units(words), base.layout.points
    if base.layout.explained:
        return (units - mapped.mean(axis=0)) @ principal_axes(mapped, points.shape[1])[0]
    cosines = units @ mapped.T
    nearest = np.argsort(-cosines, axis=1)[:, :3]
    weights = np.exp(20 * np.take_along_axis(cosines, nearest, axis=1))
    return np.einsum("wn,wnd->wd", weights / weights.sum(axis=1, keepdims=True), points[nearest])


def analogy_plane(model: WordVectors, words: list[str], dimensions: int) -> Map:
    """`words` are a, b, c and the answers, on the axes of the first four. The last point is b - a + c."""
    units = model.units(words)
    axes, shares = principal_axes(units[:4], dimensions)
    return Map(
        (np.vstack([units, units[1] - units[0] + units[2]]) - units[:4].mean(axis=0)) @ axes, shares.tolist()
    )
