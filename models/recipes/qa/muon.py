"""Muon (Jordan and others, 2024): momentum, orthogonalized by a few Newton-Schulz steps.

torch.optim.Muon takes the matrices one at a time. These are small, so those of one shape go together.
"""

from __future__ import annotations

import torch

from nlp.core.trainer import low_precision


class StackedMuon(torch.optim.Optimizer):
    def __init__(self, matrices: list[torch.nn.Parameter], lr: float, weight_decay: float) -> None:
        shapes = dict.fromkeys(matrix.shape for matrix in matrices)
        groups = [{"params": [matrix for matrix in matrices if matrix.shape == shape]} for shape in shapes]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            matrices = group["params"]
            gradient = torch.stack([matrix.grad for matrix in matrices])
            momentum = group.setdefault("momentum", torch.zeros_like(gradient)).lerp_(gradient, 0.05)
            x = gradient.lerp_(momentum, 0.95).to(low_precision(gradient.device) or torch.float32)
            tall = x.shape[1] > x.shape[2]
            x = x.mT if tall else x
            x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
            for _ in range(5):
                gram = x @ x.mT
                x = torch.baddbmm(
                    x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
                )
            update = (x.mT if tall else x).float().contiguous()
            # Scaled so that a step is as large as AdamW's at the same rate.
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(matrices, update.unbind(), alpha=-0.2 * group["lr"] * max(x.shape[1:]) ** 0.5)
