"""Texts that are the same or nearly so. A split that separates them scores memory, not learning."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nlp.core.comparable import numbered

_BANDS, _ROWS = 12, 4
_BLOCK = 20_000
_NOT_LETTERS = regex.compile(r"https?://\S+|[^\p{L}\p{N}\p{Emoji_Presentation}]+")

Links = tuple[np.ndarray, np.ndarray]


def same_groups(texts: Sequence[str]) -> np.ndarray:
    """A number for each text, shared by those that differ only in case, spaces, punctuation and links."""
    return numbered([_essence(text) for text in texts])


def near_groups(texts: Sequence[str], likeness: float = 0.7) -> np.ndarray:
    """A number for each text, shared along chains of texts with this Jaccard likeness.

    MinHash estimates the likeness, so the time is linear, and a pair near the threshold may go either way.
    """
    essences = [_essence(text) for text in texts]
    signatures = np.concatenate(
        [_signatures(essences[at : at + _BLOCK]) for at in range(0, len(texts), _BLOCK)]
    )
    links = []
    for band in np.split(signatures, _BANDS, axis=1):
        own, first = _to_first(band.sum(axis=1, dtype=np.uint64))
        alike = (signatures[own] == signatures[first]).mean(axis=1) >= likeness
        links.append((own[alike], first[alike]))
    return _components(len(texts), links)


def merged(*groupings: np.ndarray) -> np.ndarray:
    """Groups that keep together whatever any of the groupings does."""
    return _components(len(groupings[0]), [_to_first(groups) for groups in groupings])


def held_out(groups: np.ndarray, count: int, seed: int) -> np.ndarray:
    """A mask of whole groups that hold about `count` items. Groups too large for that are drawn last."""
    sizes = np.bincount(groups)
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(np.maximum(sizes[order], count // 4), kind="stable")]
    return np.isin(groups, order[: sizes[order].cumsum().searchsorted(count) + 1])


def _essence(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _NOT_LETTERS.sub("", folded) or folded.strip()


def _signatures(texts: Sequence[str]) -> np.ndarray:
    """[texts, hashes]. A shingle is the 6 bytes from a character on: two syllables, or six Latin letters."""
    encoded = [text.encode(errors="replace").replace(b"\0", b"") or b" " for text in texts]
    stream = np.frombuffer(b"".join(text + bytes(7) for text in encoded), np.uint8)
    places = np.flatnonzero((stream > 0) & (stream & 0xC0 != 0x80))
    shingles = np.lib.stride_tricks.sliding_window_view(stream, 8)[places].view("<u8")[:, 0] << np.uint64(16)
    shingles = (shingles ^ shingles >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    keys = (shingles >> np.uint64(32)).astype(np.uint32)
    starts = places.searchsorted(np.cumsum([0] + [len(text) + 7 for text in encoded[:-1]]))
    multipliers = np.random.default_rng(0).integers(2**32, size=_BANDS * _ROWS, dtype=np.uint32) | 1
    return np.stack([np.minimum.reduceat(keys * each, starts) for each in multipliers], axis=1)


def _to_first(keys: np.ndarray) -> Links:
    """A link from each later holder of a key to its first."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    later = np.flatnonzero(firsts[inverse] != np.arange(len(keys)))
    return later, firsts[inverse[later]]


def _components(count: int, links: Sequence[Links]) -> np.ndarray:
    ends: np.ndarray = np.concatenate(links, axis=1)
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(count, count))
    return connected_components(graph, directed=False)[1]
