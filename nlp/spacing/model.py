"""The network: embedding tables, then a character BiLSTM that scores the gap before each character."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from nlp.spacing.sizes import Sizes

# How often training looks up a random row. An n-gram that training never saw lands on a random row too.
NGRAM_NOISE = {"bigram": 0.05, "trigram": 0.2}


class Tagger(nn.Module):
    def __init__(self, width: int, sizes: Sizes, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.mix = nn.Linear(3 * width, sizes.mix) if sizes.mix else None
        width = sizes.mix or width
        between_layers = dropout if sizes.layers > 1 else 0
        self.lstm = nn.LSTM(width, sizes.hidden, sizes.layers, bidirectional=True, dropout=between_layers)
        self.head = nn.Linear(2 * sizes.hidden + width, sizes.head) if sizes.head else None
        self.fc = nn.Linear(sizes.head or 2 * sizes.hidden, 1)

    def forward(self, vectors: Tensor) -> Tensor:
        """(length, batch, width) -> (length, batch): the logit of a space before each character."""
        local = self.dropout(vectors)
        if self.mix is not None:
            padded = pad(local, (0, 0, 0, 0, 1, 1))
            local = self.mix(torch.cat([padded[:-2], local, padded[2:]], dim=-1)).relu()
        states, _ = self.lstm(local)
        states = self.dropout(states)
        if self.head is not None:
            states = self.head(torch.cat([states.to(local.dtype), local], dim=-1)).relu()
        return self.fc(states)[:, :, 0]


class Network(nn.Module):
    def __init__(self, characters: int, sizes: Sizes, dropout: float = 0, sparse: bool = False) -> None:
        """`sparse` updates only the n-gram rows in use, which a CPU needs and NCCL cannot exchange."""
        super().__init__()
        self.shapes = sizes.tables(characters)
        self.tables = nn.ModuleDict()
        for name, shape in self.shapes.items():
            weight = torch.empty(shape).uniform_(-1, 1).mul_(0.01 if name in NGRAM_NOISE else 0.5)
            self.tables[name] = nn.Embedding(*shape, sparse=sparse and name in NGRAM_NOISE, _weight=weight)
        self.tagger = Tagger(sum(width for _, width in self.shapes.values()), sizes, dropout)

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        """Features of (batch, length) -> logits of (batch, length)."""
        vectors = []
        for name, (rows, _) in self.shapes.items():
            ids = features[name].T % rows
            if self.training and name in NGRAM_NOISE:
                swapped = torch.rand(ids.shape, device=ids.device) < NGRAM_NOISE[name]
                ids = torch.where(swapped, torch.randint_like(ids, rows), ids)
            vectors.append(self.tables[name](ids))
        return self.tagger(torch.cat(vectors, dim=-1)).T
