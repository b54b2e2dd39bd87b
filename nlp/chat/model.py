"""The network: an LSTM reads the prompt, and another writes the reply one token at a time.

Shapes: B pairs, S tokens of the prompt, T of the reply, V subwords, H hidden. The prompts of a batch
have one length, so none is padded.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from nlp.chat.settings import Sizes
from nlp.chat.subwords import BEGIN

State = tuple[Tensor, Tensor]  # The LSTM's h and c, each (layers, B, H).


class Memory(NamedTuple):
    """What the encoder leaves for attention. One prompt (B = 1) may serve many replies."""

    tokens: Tensor  # (B, S)
    states: Tensor  # (B, S, H)
    keys: Tensor  # (B, S, H)


class Thought(NamedTuple):
    """What the decoder has in mind before each token."""

    logits: Tensor  # (B, T, V)
    attention: Tensor | None  # (B, T, S)
    copying: Tensor | None  # (B, T): the probability of taking the attended token and not the logits' one.


class Seq2Seq(nn.Module):
    def __init__(self, subwords: int, sizes: Sizes, dropout: float = 0) -> None:
        super().__init__()
        self.sizes = sizes
        width, hidden, between = sizes.embedding, sizes.hidden, dropout * (sizes.layers > 1)
        self.dropout = nn.Dropout(dropout)
        self.embedding = nn.Embedding(subwords, width)
        self.encoder = nn.LSTM(
            width,
            hidden // (1 + sizes.bidirectional),
            sizes.layers,
            batch_first=True,
            dropout=between,
            bidirectional=sizes.bidirectional,
        )
        self.decoder = nn.LSTM(width, hidden, sizes.layers, batch_first=True, dropout=between)
        seen = hidden * (1 + sizes.attention)
        if sizes.attention:
            self.key = nn.Linear(hidden + width, hidden, bias=False)
        if sizes.copy:
            self.gate = nn.Linear(seen, 1)
            nn.init.constant_(self.gate.bias, -2)
        if sizes.tied:
            self.blend = nn.Sequential(nn.Linear(seen + width, hidden), nn.GELU(), nn.Linear(hidden, width))
            self.norm = nn.LayerNorm(width)
            self.bias = nn.Parameter(torch.zeros(subwords))
            nn.init.normal_(self.embedding.weight, std=0.5 * width**-0.5)
        else:
            self.output = nn.Linear(seen, subwords)

    def forward(self, prompts: Tensor, replies: Tensor) -> Tensor:
        """prompts (B, S), replies (B, T) → the log-probability of each token of the replies (B, T)."""
        memory, thought = self.follow(prompts, replies)
        losses = F.cross_entropy(thought.logits.flatten(0, 1).float(), replies.flatten(), reduction="none")
        written = -losses.view_as(replies)
        if thought.attention is None or thought.copying is None:
            return written
        pointed = (thought.attention * (memory.tokens[:, None] == replies[..., None])).sum(2)
        return (written.exp().lerp(pointed, thought.copying) + 1e-30).log()

    def follow(self, prompts: Tensor, replies: Tensor) -> tuple[Memory, Thought]:
        """Read given replies, each token after the true ones before it."""
        memory, (h, c) = self.encode(prompts)
        state = h.expand(-1, len(replies), -1).contiguous(), c.expand(-1, len(replies), -1).contiguous()
        return memory, self.decode(F.pad(replies[:, :-1], (1, 0), value=BEGIN), memory, state)[0]

    def encode(self, prompts: Tensor) -> tuple[Memory, State]:
        vectors = self._embed(prompts)
        states, (h, c) = self.encoder(vectors)
        if self.sizes.bidirectional:
            h, c = (torch.cat([both[0::2], both[1::2]], 2) for both in (h, c))
        keys = self.key(torch.cat([states, vectors], 2)) if self.sizes.attention else states
        return Memory(prompts, states, keys), (h, c)

    def decode(self, previous: Tensor, memory: Memory, state: State) -> tuple[Thought, State]:
        """previous (B, T) → what may follow each of those tokens."""
        vectors = self._embed(previous)
        seen, state = self.decoder(vectors, state)
        attention = copying = None
        if self.sizes.attention:
            attention = (seen @ memory.keys.mT).float().mul(self.sizes.hidden**-0.25).softmax(2)
            seen = torch.cat([seen, attention.to(seen.dtype) @ memory.states], 2)
        seen = self.dropout(seen)
        if self.sizes.copy:
            copying = self.gate(seen)[..., 0].float().sigmoid()
        if self.sizes.tied:
            blended = self.norm(self.blend(torch.cat([seen, vectors], 2)))
            logits = F.linear(blended, self.embedding.weight, self.bias)
        else:
            logits = self.output(seen)
        return Thought(logits, attention, copying), state

    def _embed(self, tokens: Tensor) -> Tensor:
        scale = self.sizes.embedding**0.5 if self.sizes.tied else 1
        return self.dropout(self.embedding(tokens) * scale)


def probabilities(thought: Thought, memory: Memory) -> Tensor:
    """(B, T, V): of every next token, whether written or copied."""
    written = thought.logits.float().softmax(2)
    if thought.attention is None or thought.copying is None:
        return written
    share = thought.copying[..., None]
    places = memory.tokens[:, None].expand_as(thought.attention)
    return written.mul_(1 - share).scatter_add_(2, places, share * thought.attention)
