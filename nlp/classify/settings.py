"""What a classifier's training can be told, apart from its schedule."""

from dataclasses import dataclass
from typing import Literal, get_args

from nlp.core.errors import UserError
from nlp.core.schedule import require_positive

Method = Literal["linear", "lightgbm", "transformer"]
METHODS: tuple[Method, ...] = get_args(Method)

# In the order in which they run.
STEPS = ("html", "urls", "mentions", "emoji", "punctuation", "case", "repeats", "stopwords")
USUAL_STEPS = ("html", "urls", "case", "repeats")


@dataclass(frozen=True)
class Settings:
    method: Method = "linear"
    cleaning: tuple[str, ...] | None = None  # By default the usual steps; a transformer keeps letter case.
    base: str | None = None  # The transformer's encoder. By default one that suits the texts' script.
    batch_size: int = 16
    learning_rate: float = 3e-5
    max_length: int = 128  # Tokens that a transformer reads at a time.

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UserError(
                "There is no method {method}. Choose from: {methods}.",
                method=self.method,
                methods=", ".join(METHODS),
            )
        if self.base and self.method != "transformer":
            raise UserError("Only the transformer method starts from a base model.")
        require_positive(batch_size=self.batch_size, learning_rate=self.learning_rate)
        if self.max_length < 8:
            raise UserError("The maximum length must be 8 or more.")
        in_order(self.cleaning or ())

    @property
    def steps(self) -> tuple[str, ...]:
        if self.cleaning is not None:
            return in_order(self.cleaning)
        return tuple(step for step in USUAL_STEPS if (step, self.method) != ("case", "transformer"))


def in_order(steps: tuple[str, ...] | list[str]) -> tuple[str, ...]:
    for step in steps:
        if step not in STEPS:
            raise UserError(
                "There is no cleaning step {step}. Choose from: {steps}.", step=step, steps=", ".join(STEPS)
            )
    return tuple(step for step in STEPS if step in steps)
