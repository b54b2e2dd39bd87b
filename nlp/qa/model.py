"""The bundled reader's network: a small transformer over morphemes that scores every span.

Shapes: B windows, L morphemes in a window, D the width, H heads, W the longest answer.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from nlp.qa.features import GAP, LENGTH, LETTERS, MATCHES, PAD, TAG, UNKNOWN, WORD
from nlp.qa.tokens import LONGEST_ANSWER


@dataclass(frozen=True)
class Sizes:
    words: int
    letters: int
    tags: int
    width: int = 256
    layers: int = 8
    heads: int = 4
    recurrent: int = 0  # BiLSTM layers, one before each of the first blocks and the rest after the last.


class Embedding(nn.Module):
    """A morpheme is its word, its letters (which rare names rely on), its tag and its matches."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.tags = sizes.tags
        self.words = nn.Embedding(sizes.words, sizes.width)
        self.letters = nn.Embedding(sizes.letters, sizes.width // 4)
        self.spelling = nn.Linear(sizes.width, sizes.width, bias=False)
        self.marks = nn.Linear(sizes.tags + 3 + 1 + MATCHES, sizes.width)
        self.norm = nn.LayerNorm(sizes.width)
        self.neighbours = nn.Parameter(torch.randn(5, sizes.width) * 0.1)
        nn.init.normal_(self.words.weight, std=0.05)
        nn.init.normal_(self.letters.weight, std=0.05)

    def forward(self, rows: Tensor, matches: Tensor) -> Tensor:
        """rows (B, L, COLUMNS), matches (B, L, MATCHES) → (B, L, D)."""
        tags = rows[..., TAG, None] == torch.arange(self.tags, device=rows.device)
        gaps = rows[..., GAP, None] == torch.arange(3, device=rows.device)
        marks = torch.cat([tags.float(), gaps.float(), rows[..., LENGTH, None] / 4, matches], -1)
        spelling = self.spelling(self.letters(rows[..., LETTERS]).flatten(2))
        words = rows[..., WORD]
        if self.training:  # Hiding a few words teaches it to read unknown ones by their letters.
            words = words.masked_fill((torch.rand_like(matches[..., 0]) < 0.05) & (words > UNKNOWN), UNKNOWN)
        x = self.norm(self.words(words) + spelling + self.marks(marks))
        # A depthwise convolution hands each morpheme its two neighbours on either side.
        padded, length = F.pad(x * (words[..., None] != PAD), (0, 0, 2, 2)), x.shape[1]
        for shift, weight in enumerate(self.neighbours.unbind()):
            x = x + padded[:, shift : shift + length] * weight
        return x


class Block(nn.Module):
    """Self-attention with rotary positions, then a feed-forward layer, each after a LayerNorm."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width, self.heads = sizes.width, sizes.heads
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width, bias=False) for _ in range(4))
        self.up = nn.Linear(width, 4 * width, bias=False)
        self.down = nn.Linear(4 * width, width, bias=False)
        self.dropout = nn.Dropout(0.1)

    def project(self, x: Tensor, cos: Tensor, sin: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """x (B, L, D) → queries, keys and values, each (B, H, L, D / H)."""
        x = self.attention_norm(x)
        query, key, value = (
            layer(x).reshape(x.shape[0], x.shape[1], self.heads, -1).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        return _rotate(query, cos, sin), _rotate(key, cos, sin), value

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, visible: Tensor | None) -> Tensor:
        attended = F.scaled_dot_product_attention(*self.project(x, cos, sin), attn_mask=visible)
        x = x + self.dropout(self.mix(attended.transpose(1, 2).flatten(2)))
        x = x + self.dropout(self.down(F.gelu(self.up(self.feed_norm(x)))))
        return x


class Recurrence(nn.Module):
    """Reads in both directions. It learns word order from far fewer examples than attention does."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(sizes.width)
        self.lstm = nn.LSTM(sizes.width, sizes.width // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.1)

    def forward(self, x: Tensor, real: Tensor | None) -> Tensor:
        normed = self.norm(x) if real is None else self.norm(x) * real[..., None]
        return x + 3 * self.dropout(self.lstm(normed)[0])


class SpanNetwork(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.embedding = Embedding(sizes)
        self.blocks = nn.ModuleList(Block(sizes) for _ in range(sizes.layers))
        self.recurrences = nn.ModuleList(Recurrence(sizes) for _ in range(sizes.recurrent))
        self.norm = nn.LayerNorm(sizes.width)
        self.edges = nn.Linear(sizes.width, 2 * 33)

    def forward(self, rows: Tensor, matches: Tensor, real: Tensor | None = None) -> Tensor:
        """Span scores (B, L, W). `real` (B, L) is False on padding, if there is any."""
        return self.spans(self.encode(rows, matches, real))

    def encode(self, rows: Tensor, matches: Tensor, real: Tensor | None = None) -> Tensor:
        x = self.embedding(rows, matches)
        cos, sin = self._angles(x)
        for recurrence, block in zip_longest(self.recurrences, self.blocks):
            x = recurrence(x, real) if recurrence else x
            x = block(x, cos, sin, None if real is None else real[:, None, None]) if block else x
        return self.norm(x)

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

    def attention(self, rows: Tensor, matches: Tensor) -> Tensor:
        """Attention weights (layers, B, H, L, L), which `forward` never spells out."""
        x = self.embedding(rows, matches)
        cos, sin = self._angles(x)
        weights = []
        for number, block in enumerate(self.blocks):
            x = self.recurrences[number](x, None) if number < len(self.recurrences) else x
            query, key, _ = block.project(x, cos, sin)  # type: ignore[operator]
            weights.append((query @ key.transpose(2, 3) / query.shape[-1] ** 0.5).softmax(-1))
            x = block(x, cos, sin, None)
        return torch.stack(weights)

    def _angles(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Half of each head's dimensions turn with position; the rest match at any distance."""
        half = self.sizes.width // self.sizes.heads // 2
        steps = torch.arange(half, device=x.device)
        speeds = 500.0 ** (-2 * steps / half) * (steps < half // 2)
        angles = torch.arange(x.shape[1], device=x.device)[:, None] * speeds
        cos, sin = angles.cos(), angles.sin()
        return torch.cat([cos, cos], -1), torch.cat([-sin, sin], -1)


def span_loss(scores: Tensor, in_passage: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy over a window's spans. `targets` (B, 2) holds first and last, or 0 and 0."""
    inside = F.pad(in_passage, (0, LONGEST_ANSWER - 1)).unfold(1, LONGEST_ANSWER, 1)
    allowed = inside & in_passage[..., None]
    allowed[:, 0, 0] = True
    first, last = targets.unbind(1)
    flat = scores.masked_fill(~allowed, -1e4).flatten(1)
    return F.cross_entropy(flat, first * LONGEST_ANSWER + last - first)


def _rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    half = x.shape[-1] // 2
    return (x * cos + torch.cat([x[..., half:], x[..., :half]], -1) * sin).to(x.dtype)
