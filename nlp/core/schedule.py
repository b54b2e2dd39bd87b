"""How long and how a model trains. Apart from the trainer, so that the CLI can read it without torch."""

import math
from dataclasses import dataclass

from nlp.core.errors import UserError


@dataclass(frozen=True)
class Schedule:
    epochs: int = 5
    minutes: float | None = None  # The learning rate winds down over whichever budget ends first.
    patience: int = 3  # Stop after this many epochs without a better validation score.
    seed: int = 0
    resume: bool = False
    device: str = "auto"
    save_every_seconds: float = 180
    show_progress: bool = True

    def __post_init__(self) -> None:
        require_positive(epochs=self.epochs, minutes=self.minutes, patience=self.patience)
        require_seed(self.seed)


def require_seed(seed: int) -> None:
    if not 0 <= seed < 2**31:
        raise UserError("The seed must be between 0 and 2,147,483,647.")


def require_whole(least: int, most: int, **sizes: object) -> None:
    for name, size in sizes.items():
        if type(size) is not int or not least <= size <= most:
            raise UserError(
                "{name} must be between {least} and {most:,}, not {size}.",
                name=name.replace("_", " "),
                least=least,
                most=most,
                size=size,
            )


def require_positive(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not 0 < value < math.inf:
            raise UserError("{name} must be above 0, not {value}.", name=name.replace("_", " "), value=value)
