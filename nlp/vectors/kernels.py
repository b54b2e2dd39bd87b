"""The updates of `model.py`, one example at a time and compiled: the CPU's fast path."""

import numpy as np
from numba import njit

from nlp.vectors.settings import RANGES
from nlp.vectors.simd import add, dot, prefetch, put

_compiled = njit(cache=True, nogil=True, error_model="numpy")

# The sigmoid and the loss that goes with it, tabulated for scores from -8 to 8.
_EDGE, _PER_UNIT = np.float32(8), np.float32(64)
_SCORES = (np.arange(1025) - 512) / 64
_TABLE = np.stack([1 / (1 + np.exp(-_SCORES)), np.logaddexp(0, _SCORES)], axis=1).astype(np.float32)
_WIDEST_CONTEXT = 2 * int(RANGES["window"][1])
_HIDDEN, _BACK = 0, 1  # The rows of `scratch`.


@_compiled
def thin_out(tokens: np.ndarray, chances: np.ndarray, dice: np.ndarray, window: int) -> tuple:
    """Subsample the text, and draw how far each remaining word's window reaches. `dice` are uint16 pairs."""
    kept, reach = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int32)
    size = 0
    for at in range(len(tokens)):
        kept[size] = tokens[at]
        reach[size] = 1 + (dice[2 * at + 1] * window >> 16)
        size += dice[2 * at] < chances[tokens[at]] * 65536
    return kept[:size], reach[:size]


@_compiled
def word2vec(
    inputs: np.ndarray,
    outputs: np.ndarray,
    scratch: np.ndarray,
    tokens: np.ndarray,
    reach: np.ndarray,
    centres: np.ndarray,
    noise: np.ndarray,
    cbow: bool,
    rate: np.float32,
) -> tuple[float, int]:
    """Negative sampling: predict the word at each of `centres` from its window, against a row of `noise`.

    CBOW predicts once, from the window's mean. Skip-gram predicts from each word in turn, and they share
    the noise words, whose vectors are then already in the cache. Returns the summed loss and its count.
    """
    context = np.empty(_WIDEST_CONTEXT, np.int32)
    rows = np.empty(noise.shape[1] + 1, np.int32)
    steps = np.empty(len(rows), np.float32)
    total, predictions = 0.0, 0
    for index in range(len(centres)):
        ahead = min(index + 2, len(centres) - 1)
        prefetch(outputs, tokens[centres[ahead]])
        for k in range(noise.shape[1]):
            prefetch(outputs, noise[ahead, k])
        for at in range(centres[ahead - 1] + 5, min(centres[ahead] + 5, len(tokens))):
            prefetch(inputs, max(tokens[at], 0))

        centre, width = centres[index], 0
        for at in range(centre - 1, max(centre - reach[centre], 0) - 1, -1):
            if tokens[at] < 0:
                break
            context[width] = tokens[at]
            width += 1
        for at in range(centre + 1, min(centre + reach[centre] + 1, len(tokens))):
            if tokens[at] < 0:
                break
            context[width] = tokens[at]
            width += 1
        rows[0], scored = tokens[centre], 1
        for k in range(noise.shape[1]):
            rows[scored] = noise[index, k]
            scored += noise[index, k] != rows[0]

        group = max(width, 1) if cbow else 1
        share = np.float32(1) / np.float32(group)
        for first in range(0, width, group):
            put(scratch, _HIDDEN, share, inputs, context[first])
            for k in range(first + 1, first + group):
                add(scratch, _HIDDEN, share, inputs, context[k])
            loss, sign = np.float32(0), np.float32(-1)  # The true word comes first, and its score is negated.
            for k in range(scored):
                score = sign * dot(scratch, _HIDDEN, outputs, rows[k])
                score = score if score > -_EDGE else -_EDGE  # Written so that NaN lands in the table too.
                score = score if score < _EDGE else _EDGE
                entry = np.uint32(score * _PER_UNIT + np.float32(512.5))
                steps[k] = -sign * rate * _TABLE[entry, 0]
                loss += _TABLE[entry, 1]
                sign = np.float32(1)
            put(scratch, _BACK, steps[0], outputs, rows[0])
            for k in range(1, scored):
                add(scratch, _BACK, steps[k], outputs, rows[k])
            for k in range(scored):
                add(outputs, rows[k], steps[k], scratch, _HIDDEN)
            for k in range(first, first + group):
                add(inputs, context[k], 1, scratch, _BACK)
            total += float(loss)
            predictions += 1
    return total, predictions


@_compiled
def merge(copies: np.ndarray, words: int, rows: np.ndarray, scratch: np.ndarray) -> None:
    """Make the workers agree on these rows. `copies` stacks the last agreed matrix and each worker's.

    Changes are combined by Adasum: added where they are unrelated, averaged where they say the same.
    """
    total, change = 0, 1
    for index in range(len(rows)):
        row = rows[index]
        for copy in range(rows[min(index + 4, len(rows) - 1)], len(copies), words):
            prefetch(copies, copy)
        put(scratch, total, 0, copies, row)
        for copy in range(row + words, len(copies), words):
            put(scratch, change, 1, copies, copy)
            add(scratch, change, -1, copies, row)
            overlap = dot(scratch, total, scratch, change) / 2
            keep = 1 - overlap / (dot(scratch, total, scratch, total) + 1e-20)
            take = 1 - overlap / (dot(scratch, change, scratch, change) + 1e-20)
            put(scratch, total, keep, scratch, total)
            add(scratch, total, take, scratch, change)
        add(copies, row, 1, scratch, total)
        for copy in range(row + words, len(copies), words):
            put(copies, copy, 1, copies, row)


@_compiled
def glove(
    vectors: np.ndarray,
    extras: np.ndarray,
    scratch: np.ndarray,
    cells: np.ndarray,
    dim: int,
    cap: float,
    rate: float,
) -> tuple[float, int]:
    """GloVe with AdaGrad on each cell and its mirror image. Returns the summed loss and its count.

    `vectors` stacks the word and the context vectors. A row of `extras` is the bias, then the summed
    squared gradients of the vector and of the bias.
    """
    words = len(vectors) // 2
    total, fitted = 0.0, 0
    for index in range(len(cells)):
        ahead = cells[min(index + 4, len(cells) - 1)]
        for row in (ahead.row, ahead.column):
            prefetch(vectors, row)
            prefetch(vectors, row + words)
        cell = cells[index]
        root = np.sqrt(min(cell.count / cap, 1.0))
        weight, wanted = root * np.sqrt(root), np.log(cell.count)
        for mirrored in range(1 if cell.row == cell.column else 2):
            i = np.int64(cell.column if mirrored else cell.row)
            j = words + (cell.row if mirrored else cell.column)
            miss = dot(vectors, i, vectors, j) + extras[i, 0] + extras[j, 0] - wanted
            error = weight * miss
            for row, other in ((i, j), (j, i)):
                extras[row, 1] += error * error * dot(vectors, other, vectors, other) / dim
                extras[row, 2] += error * error
                extras[row, 0] -= rate * error / np.sqrt(extras[row, 2])
            put(scratch, 0, 1, vectors, i)
            add(vectors, i, -rate * error / np.sqrt(extras[i, 1]), vectors, j)
            add(vectors, j, -rate * error / np.sqrt(extras[j, 1]), scratch, 0)
            total += error * miss / 2
            fitted += 1
    return total, fitted


@_compiled
def count_cells(tokens: np.ndarray, counts: np.ndarray, window: int, cells: np.ndarray) -> int:
    """Write the upper triangle of the co-occurrence matrix into `cells`, or only count if that is empty.

    It goes word by word through an index of positions, so the only large array is the result.
    """
    ends = np.cumsum(counts) - counts
    positions = np.empty(counts.sum(), np.uint32)
    for at in range(len(tokens)):
        if tokens[at] >= 0:
            positions[ends[tokens[at]]] = at
            ends[tokens[at]] += 1
    sums, seen = np.zeros(len(counts)), np.empty(len(counts), np.int32)
    size = 0
    for word in range(len(counts)):
        found = 0
        for centre in positions[ends[word] - counts[word] : ends[word]]:
            for direction in (-1, 1):
                for distance in range(1, window + 1):
                    at = int(centre) + direction * distance
                    if not 0 <= at < len(tokens) or tokens[at] < 0:
                        break
                    other = tokens[at]
                    if other >= word:
                        if sums[other] == 0:
                            seen[found] = other
                            found += 1
                        sums[other] += 1 / distance
        for other in seen[:found]:
            if len(cells):
                cell = cells[size]
                cell["row"], cell["column"], cell["count"] = word, other, sums[other]
            sums[other] = 0
            size += 1
    return size
