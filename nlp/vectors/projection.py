"""Vectors on a map of two or three dimensions."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Map:
    points: np.ndarray  # [vectors, dimensions]
    explained: list[float]  # Each axis's share of the variance. Only PCA has any.


def principal_axes(vectors: np.ndarray, dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    """[dim, dimensions] and each axis's share of the variance. Axes that the data lacks are zero."""
    centred = vectors.astype(np.float64) - vectors.mean(axis=0)
    _, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    axes, shares = np.zeros((vectors.shape[1], dimensions)), np.zeros(dimensions)
    found = min(dimensions, len(lengths))
    axes[:, :found] = directions[:found].T
    shares[:found] = lengths[:found] ** 2 / max((lengths**2).sum(), 1e-30)
    # An axis is the same either way round, so a rule picks one.
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(dimensions)]), shares


def pca(vectors: np.ndarray, dimensions: int = 2) -> Map:
    axes, shares = principal_axes(vectors, dimensions)
    return Map((vectors - vectors.mean(axis=0)) @ axes, shares.tolist())


def tsne(vectors: np.ndarray, dimensions: int = 2) -> Map:
    """Keeps near words near, and says nothing about far ones. A handful of words get PCA."""
    start = pca(vectors, dimensions)
    if len(vectors) < 6 or not start.points[:, 0].std():
        return start

    from sklearn.manifold import TSNE

    first = start.points / start.points[:, 0].std() * 1e-4
    perplexity = min(20, (len(vectors) - 1) / 3)
    layout = TSNE(dimensions, perplexity=perplexity, init=first, max_iter=500, angle=0.7, random_state=0)
    return Map(layout.fit_transform(vectors), [])


def rotation(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """The turn, with or without a flip, that brings centred points closest to their reference."""
    left, _, right = np.linalg.svd(points.T @ reference)
    return left @ right
