"""What a chat model can be told: its sizes, how it trains, and how it decodes."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from nlp.core.errors import UserError
from nlp.core.schedule import require_positive, require_seed, require_whole

Method = Literal["greedy", "beam", "sample", "mmi"]
METHODS: tuple[Method, ...] = get_args(Method)


@dataclass(frozen=True)
class Sizes:
    embedding: int = 256
    hidden: int = 512
    layers: int = 1
    bidirectional: bool = True  # The encoder reads both ways, with half of `hidden` for each.
    attention: bool = True
    copy: bool = True  # Attention may also point at a token of the prompt, to say it as it is.
    tied: bool = True  # The output layer is the embedding table.

    def __post_init__(self) -> None:
        require_whole(2, 4096, embedding=self.embedding, hidden=self.hidden)
        require_whole(1, 8, layers=self.layers)
        if self.bidirectional and self.hidden % 2:
            raise UserError("An encoder that reads both ways needs an even hidden size.")
        if self.copy and not self.attention:
            raise UserError("Copying from the prompt needs attention.")


PRESETS = {
    "default": Sizes(),
    "classic": Sizes(400, 800, 1, bidirectional=False, attention=False, copy=False, tied=False),
}


@dataclass(frozen=True)
class Settings:
    subwords: int = 6000  # At most. A small corpus yields fewer.
    batch_size: int = 96
    max_length: int = 64  # Tokens of a turn that training reads.
    learning_rate: float = 0.002
    dropout: float = 0.1
    validation_share: float = 0.05  # But no more than about 3,000 pairs.
    rivals: int = 0  # Each true reply also learns to outrank this many others in mutual information.

    def __post_init__(self) -> None:
        require_whole(300, 100_000, subwords=self.subwords)
        require_whole(0, 64, rivals=self.rivals)
        require_positive(
            batch_size=self.batch_size, max_length=self.max_length, learning_rate=self.learning_rate
        )
        if not (0 <= self.dropout < 1 and 0 < self.validation_share < 1):
            raise UserError("The dropout and the validation share must be between 0 and 1.")


@dataclass(frozen=True)
class Decoding:
    method: Method = "mmi"
    width: int = 12  # Of the beam, for `beam` and `mmi`.
    temperature: float = 0.8
    top_p: float = 0.9
    penalty: float = 0.6  # How much `mmi` marks a reply down for being likely after any prompt.
    seed: int = 0
    max_tokens: int = 32

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UserError(
                "There is no method {method}. Choose from: {methods}.",
                method=self.method,
                methods=", ".join(METHODS),
            )
        require_whole(1, 64, width=self.width)
        require_whole(1, 200, max_tokens=self.max_tokens)
        require_positive(temperature=self.temperature)
        require_seed(self.seed)
        if not (0 < self.top_p <= 1 and 0 <= self.penalty <= 1 and math.isfinite(1 / self.temperature)):
            raise UserError("top-p and the penalty must be between 0 and 1, and top-p above 0.")
