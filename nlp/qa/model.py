"""The bundled reader's network: BiLSTMs and attention over morphemes, which score every span.

Shapes: B windows, L morphemes in a window, of which the first Q hold the question and its markers,
D the width, H heads, W the longest answer.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from nlp.qa.features import GAP, IDENTITY, LENGTH, LETTERS, MATCHES, PAD, START, TAG, UNKNOWN, WORD
from nlp.qa.tokens import LONGEST_ANSWER

LIKENESSES = 4


@dataclass(frozen=True)
class Sizes:
    words: int
    letters: int
    tags: int
    width: int = 128
    layers: int = 2
    heads: int = 4


class Pairs(NamedTuple):
    """What all layers know about pairs of a question morpheme and another morpheme."""

    likeness: Tensor  # (B, LIKENESSES, Q, L): same form, cosine, same first letter, same last letter.
    closest: Tensor  # (B, L, LIKENESSES): the best of each, over the question.
    in_passage: Tensor  # (B, L)
    outside_question: Tensor  # (B, 1, Q, 1), to add to scores.
    outside_passage: Tensor  # (B, 1, 1, L), likewise.


class Embedding(nn.Module):
    """A morpheme is its word, its letters (which rare names rely on), its tag and its matches."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.tags = sizes.tags
        self.words = nn.Embedding(sizes.words, sizes.width)
        self.letters = nn.Embedding(sizes.letters, sizes.width // 4)
        self.spelling = nn.Linear(sizes.width, sizes.width, bias=False)
        self.marks = nn.Linear(sizes.tags + 3 + 1 + MATCHES, sizes.width)
        self.meaning = nn.Linear(sizes.width, sizes.width, bias=False)
        self.norm = nn.LayerNorm(sizes.width)
        nn.init.normal_(self.letters.weight, std=0.05)

    def forward(self, rows: Tensor, matches: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the first states and the plain word vectors, both (B, L, D)."""
        tags = rows[..., TAG, None] == torch.arange(self.tags, device=rows.device)
        gaps = rows[..., GAP, None] == torch.arange(3, device=rows.device)
        marks = torch.cat([tags.float(), gaps.float(), rows[..., LENGTH, None] / 4, matches], -1)
        spelling = self.spelling(self.letters(rows[..., LETTERS]).flatten(2))
        vectors = shown = self.words(rows[..., WORD])
        if self.training:  # Hiding some words teaches it to read unknown ones by their letters.
            shown = vectors * (torch.rand_like(matches[..., :1]) > 0.08)
        return self.norm(self.meaning(shown) + spelling + self.marks(marks)), vectors


class Alignment(nn.Module):
    """Attention between the question and the passage, in both directions, from one table of scores.

    Each head also has a learned liking for pairs that are alike, which it need not discover from examples.
    """

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width, self.heads = sizes.width, sizes.heads
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.gate = (nn.Linear(width, width, bias=False) for _ in range(4))
        self.mix = nn.Linear(2 * width, width, bias=False)
        self.liking = nn.Parameter(
            torch.linspace(1, 0, self.heads)[:, None] * torch.tensor([0.6, 0.8, 0.1, 0.1])
        )
        self.closest = nn.Linear(LIKENESSES, width, bias=False)
        self.dropout = nn.Dropout(0.15)

    def forward(self, x: Tensor, pairs: Pairs) -> tuple[Tensor, Tensor]:
        """Returns the new states (B, L, D), and the question's attention over the window (B, H, Q, L)."""
        normed = self.norm(x)
        asked = pairs.likeness.shape[2]

        def by_head(states: Tensor) -> Tensor:
            return states.reshape(states.shape[0], states.shape[1], self.heads, -1).transpose(1, 2)

        query, key = by_head(self.query(normed[:, :asked])), by_head(self.key(normed))
        value = by_head(self.value(normed))
        liked = (5 * self.liking @ pairs.likeness.flatten(2)).reshape(x.shape[0], self.heads, asked, -1)
        scores = query @ key.transpose(2, 3) / query.shape[-1] ** 0.5 + liked
        looks = (scores + pairs.outside_passage).softmax(3)
        for_passage = (scores + pairs.outside_question).softmax(2).transpose(2, 3) @ value[:, :, :asked]
        for_question = torch.cat([looks @ value, for_passage[:, :, asked:]], 2)
        seen = torch.where(pairs.in_passage[:, None, :, None], for_passage, for_question)
        seen = seen.transpose(1, 2).flatten(2)
        update = self.mix(torch.cat([seen, seen * self.gate(normed)], -1)) + self.closest(pairs.closest)
        return x + self.dropout(update), looks


class Recurrence(nn.Module):
    """Reads in both directions. It learns word order from far fewer examples than self-attention does."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(sizes.width)
        self.lstm = nn.LSTM(sizes.width, sizes.width // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.15)

    def forward(self, x: Tensor, real: Tensor) -> Tensor:
        return x + 3 * self.lstm(self.dropout(self.norm(x)) * real[..., None])[0]


class SpanNetwork(nn.Module):
    """Embedding, then a BiLSTM; then in each layer an alignment and another BiLSTM; then span scores."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.embedding = Embedding(sizes)
        self.recurrences = nn.ModuleList(Recurrence(sizes) for _ in range(sizes.layers + 1))
        self.alignments = nn.ModuleList(Alignment(sizes) for _ in range(sizes.layers))
        self.norm = nn.LayerNorm(sizes.width)
        self.edges = nn.Linear(sizes.width, 2 * 33)

    def forward(self, rows: Tensor, matches: Tensor) -> Tensor:
        """rows (B, L, COLUMNS), matches (B, L, MATCHES) → span scores (B, L, W)."""
        return self.spans(self.encode(rows, matches)[0])

    def encode(self, rows: Tensor, matches: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The last states (B, L, D), and each layer's attention (B, H, Q, L)."""
        x, vectors = self.embedding(rows, matches)
        real, in_passage = rows[..., WORD] != PAD, matches[..., 0] > 0
        pairs = compare(rows, vectors, real & ~in_passage, in_passage)
        x, attention = self.recurrences[0](x, real), []
        for alignment, recurrence in zip(self.alignments, self.recurrences[1:], strict=True):
            x, looks = alignment(x, pairs)
            x = recurrence(x, real)
            attention.append(looks)
        return self.norm(x), attention

    def spans(self, states: Tensor) -> Tensor:
        """[b, i, w] scores the span from i to i + w; [b, 0, 0] scores "not in this window".

        A score is start + end + how well the two fit, so that the end depends on the start.
        """
        first, last = self.edges(states).float().chunk(2, dim=-1)
        places = torch.arange(states.shape[1], device=states.device)
        ends = places[:, None] + torch.arange(LONGEST_ANSWER, device=states.device)
        ends = torch.minimum(ends, places[-1]).expand(states.shape[0], -1, -1)
        fit = (first[..., 1:] @ last[..., 1:].transpose(1, 2)).gather(2, ends).float() / 8
        end = last[..., 0].gather(1, ends.flatten(1)).reshape(ends.shape)
        return first[..., :1] + end + fit


def compare(rows: Tensor, vectors: Tensor, in_question: Tensor, in_passage: Tensor) -> Pairs:
    """How alike each of the first Q morphemes is to each in the window."""
    asked = (in_question.long().sum(1)).max()

    def same(column: int) -> Tensor:
        return (rows[:, :asked, None, column] == rows[:, None, :, column]).float()

    unit = F.normalize(vectors, dim=-1) * (rows[..., WORD, None] > UNKNOWN)
    cosine = (unit[:, :asked] @ unit.transpose(1, 2)).float()
    likeness = torch.stack([same(IDENTITY), cosine, same(LETTERS.start), same(LETTERS.stop - 1)], 1)
    question = in_question[:, None, :asked, None]
    return Pairs(
        likeness=likeness,
        closest=((likeness * question).amax(2) * in_passage[:, None]).transpose(1, 2),
        in_passage=in_passage,
        outside_question=-1e4 * (~question).float(),
        # A word that matches nothing may rest its attention on [CLS].
        outside_passage=-1e4 * (~in_passage & (rows[..., WORD] != START)).float()[:, None, None],
    )


def span_loss(scores: Tensor, in_passage: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy over a window's spans. `targets` (B, 2) holds first and last, or 0 and 0."""
    inside = F.pad(in_passage, (0, LONGEST_ANSWER - 1)).unfold(1, LONGEST_ANSWER, 1)
    allowed = inside & in_passage[..., None]
    allowed[:, 0, 0] = True
    first, last = targets.unbind(1)
    flat = scores.masked_fill(~allowed, -1e4).flatten(1)
    return F.cross_entropy(flat, first * LONGEST_ANSWER + last - first)
