"""What a user can choose about training, and the defaults for a corpus of a given size."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from nlp.core.errors import UserError
from nlp.core.schedule import require_within
from nlp.core.tokenizers import TOKENIZERS

Method = Literal["skipgram", "cbow", "glove"]
METHODS: tuple[str, ...] = get_args(Method)

RANGES = {
    "dim": (1, 1000),
    "window": (1, 50),
    "negative": (0, 50),
    "min_count": (1, 10**9),
    "max_words": (2, 10**9),
    "epochs": (1, 100_000),
    "learning_rate": (1e-6, 1000.0),
    "sample": (0.0, 1.0),
    "seed": (0, 2**31 - 1),
}
_RATES = {"skipgram": 0.05, "cbow": 0.05, "glove": 0.1}


@dataclass(frozen=True)
class Settings:
    """A 0 in `dim`, `window`, `min_count`, `epochs` or `learning_rate` is not yet chosen: see `sized`."""

    method: str = "skipgram"
    tokenizer: str = "okt"
    content_only: bool = False
    negative: int = 5  # Noise words for each prediction; 0 is the full softmax.
    seed: int = 0
    dim: int = 0
    window: int = 0
    min_count: int = 0
    epochs: int = 0
    learning_rate: float = 0.0
    max_words: int | None = None  # Keep only the most frequent.
    sample: float | None = None  # Words more frequent than this share are thinned out; 0 keeps all.

    @classmethod
    def choose(cls, **options: object) -> "Settings":
        """Check a user's options. One that is left out, or None, gets its default."""
        given = {name: value for name, value in options.items() if value is not None}
        for name, choices in (("method", METHODS), ("tokenizer", TOKENIZERS)):
            if given.get(name, choices[0]) not in choices:
                raise UserError(
                    '{name} must be one of {choices}, not "{value}".',
                    name=name,
                    choices=", ".join(choices),
                    value=given[name],
                )
        for name in RANGES.keys() & given.keys():
            given[name] = require_within(name, given[name], *RANGES[name])
        settings = cls(**given)  # type: ignore[arg-type]
        if settings.content_only and settings.tokenizer not in ("okt", "kiwi"):
            raise UserError("Only the okt and kiwi tokenizers can tell content words from the rest.")
        return settings

    def sized(self, tokens: int) -> "Settings":
        """Fill in what the user left open, for a corpus of this many tokens."""
        small, medium = tokens < 20_000, tokens < 500_000
        passes = max(5, 3000 / max(tokens, 1) ** 0.5) * (3 if self.method == "glove" else 1)
        return replace(
            self,
            dim=self.dim or (16 if small else 50 if medium else 100),
            window=self.window or (3 if small else 5),
            min_count=self.min_count or (1 if small else 3 if medium else 5),
            epochs=self.epochs or round(min(200, passes)),
            learning_rate=self.learning_rate or _RATES[self.method],
            sample=(0.0 if small else 1e-3) if self.sample is None else self.sample,
        )

    def rate_at(self, progress: float) -> float:
        """The learning rate falls in a straight line, as in word2vec. GloVe's AdaGrad needs no schedule."""
        return self.learning_rate * (1.0 if self.method == "glove" else max(1 - progress, 0.004))
