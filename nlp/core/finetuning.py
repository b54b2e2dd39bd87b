"""What fine-tuning a reader and a classifier have in common."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import torch


def similar_lengths(lengths: np.ndarray, size: int, seed: int) -> Callable[[int], list[np.ndarray]]:
    """Gives an epoch's batches. Examples of about one length go together, which saves most of the padding."""

    @lru_cache(maxsize=2)
    def batches(epoch: int) -> list[np.ndarray]:
        rng = np.random.default_rng([seed, epoch])
        order = np.argsort(lengths * rng.uniform(0.85, 1.15, len(lengths)))
        groups = np.array_split(order, math.ceil(len(order) / size))
        return [groups[index] for index in rng.permutation(len(groups))]

    return batches


def optimizer(network: torch.nn.Module, learning_rate: float) -> torch.optim.Optimizer:
    """Word vectors stay fixed: few get a gradient, and they are half of multilingual BERT's weights."""
    tables = [module for module in network.modules() if isinstance(module, torch.nn.Embedding)]
    max(tables, key=lambda table: table.num_embeddings).requires_grad_(False)
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    return torch.optim.AdamW(trained, learning_rate, weight_decay=0.01, fused=True)
