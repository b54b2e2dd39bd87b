"""Word vectors from counts (Levy and Goldberg, 2014): the SVD of words' PPMI with their neighbours."""

from __future__ import annotations

import numpy as np
import torch
from corpus import Corpus

from nlp.qa.features import UNKNOWN, WORD

CONTEXTS = 4_096


def count_vectors(corpus: Corpus, width: int) -> torch.Tensor:
    """Unit vectors (words, width). The next-door neighbours tell a word's type, and wider ones its topic."""
    words, size = corpus.rows[:, WORD][corpus.kind], len(corpus.vocabulary.words)
    content = words[corpus.tagged("NNG", "NNP", "NNB", "VV", "VA", "SL", "SN", "MAG", "XR")[corpus.kind]]

    def ppmi(stream: np.ndarray, shifts: tuple[int, ...], contexts: int) -> torch.Tensor:
        counts = np.zeros(size * contexts, np.float32)
        for shift in shifts:
            beside = np.roll(stream, shift)
            counts += np.bincount((stream * contexts + beside)[beside < contexts], minlength=len(counts))
        table = torch.from_numpy(counts).view(size, contexts)
        smoothed = table.sum(0) ** 0.75
        expected = table.sum(1, keepdim=True) * (smoothed / smoothed.sum())
        return table.div_(expected.add_(1e-3)).log_().clamp_(min=0)

    parts = [ppmi(words, (1,), 1_024), ppmi(words, (-1,), 1_024), ppmi(content, (-2, -1, 1, 2), CONTEXTS)]
    table = torch.nn.functional.normalize(torch.cat(parts, 1), dim=1)
    left, strengths, _ = torch.svd_lowrank(table - table.mean(0), q=width + 16, niter=2)
    return torch.nn.functional.normalize((left * strengths**0.3)[:, :width], dim=1)


def nearest_words(vectors: torch.Tensor) -> torch.Tensor:
    """Each word's four nearest other words."""
    unit, first = torch.nn.functional.normalize(vectors, dim=1), UNKNOWN + 1
    return torch.cat([(part @ unit[first:].T).topk(5).indices[:, 1:] for part in unit.split(2_048)]) + first
