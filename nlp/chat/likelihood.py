"""How likely the network finds given replies. Padding never counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from nlp.chat.batches import Tokens, by_length, padded
from nlp.chat.model import Seq2Seq, probabilities
from nlp.chat.subwords import END, PAD

NO_PROMPT = [END]  # Training shows some replies after this, so one network also knows P(reply).
_BATCH_TOKENS = 1024


@dataclass(frozen=True)
class Fit:
    """Each array has one entry a reply."""

    log_probability: np.ndarray
    tokens: np.ndarray
    right: np.ndarray  # Tokens that were the network's first choice.

    def metrics(self) -> dict[str, float]:
        loss = float(-self.log_probability.sum() / self.tokens.sum())
        accuracy = float(self.right.sum() / self.tokens.sum())
        return {"loss": loss, "perplexity": math.exp(loss), "token_accuracy": accuracy}


@torch.no_grad()
def fit_of(network: Seq2Seq, prompts: Sequence[Tokens], replies: Sequence[Tokens]) -> Fit:
    device = network.embedding.weight.device
    results = np.zeros((3, len(replies)))
    for batch in by_length(prompts, replies, 64):
        longest = max(len(replies[index]) for index in batch)
        for some in np.array_split(batch, min(len(batch), len(batch) * longest // _BATCH_TOKENS + 1)):
            said, answered = (
                padded([turns[index] for index in some]).to(device) for turns in (prompts, replies)
            )
            memory, thought = network.follow(said, answered)
            chances, real = probabilities(thought, memory), answered != PAD
            logs = chances.gather(2, answered[..., None])[..., 0].clamp(min=1e-30).log()
            sums = torch.stack([logs, real, chances.argmax(2) == answered]).mul(real).sum(2)
            results[:, some] = sums.cpu().numpy()
    return Fit(*results)


@torch.no_grad()
def log_probabilities(network: Seq2Seq, prompt: Tokens, replies: Sequence[Tokens]) -> np.ndarray:
    """Of each reply after one prompt."""
    said, answered = (padded(turns).to(network.embedding.weight.device) for turns in ([prompt], replies))
    return network(said, answered).mul(answered != PAD).sum(1).cpu().numpy()
