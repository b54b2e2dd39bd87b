"""Encoded pairs in batches. The prompts of a batch have one length, and its replies about one."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from nlp.chat.subwords import PAD

Tokens = Sequence[int]


def by_length(
    prompts: Sequence[Tokens], replies: Sequence[Tokens], size: int, rng: np.random.Generator | None = None
) -> list[np.ndarray]:
    """The numbers of each batch's pairs. With `rng` they are dealt anew, into as many batches."""
    lengths = np.array([[len(turn) for turn in turns] for turns in (prompts, replies)])
    order = np.lexsort([lengths[1] * (rng.uniform(0.75, 1.25, len(replies)) if rng else 1), lengths[0]])
    alike = np.split(order, np.flatnonzero(np.diff(lengths[0][order])) + 1)
    batches = [batch for same in alike for batch in np.array_split(same, math.ceil(len(same) / size))]
    return [batches[index] for index in rng.permutation(len(batches))] if rng else batches


def padded(turns: Sequence[Tokens]) -> Tensor:
    array = np.full((len(turns), max(map(len, turns))), PAD)
    for row, turn in zip(array, turns, strict=True):
        row[: len(turn)] = turn
    return torch.from_numpy(array)
