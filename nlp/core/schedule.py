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


def require_within(name: str, value: object, low: float, high: float) -> float:
    """The value, as an int if the bounds are ints."""
    label = name.replace("_", " ")
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise UserError(
            "{name} must be a number from {low:,} to {high:,}, not {value}.",
            name=label,
            low=low,
            high=high,
            value=value,
        )
    if isinstance(low, int) and value != int(value):
        raise UserError("{name} must be a whole number, not {value}.", name=label, value=value)
    return type(low)(value)


def require_whole(least: int, most: int, **sizes: object) -> None:
    """For sizes that are used as they were given, where 2.0 will not do."""
    for name, size in sizes.items():
        if type(require_within(name, size, least, most)) is not type(size):
            raise UserError("{name} must be a whole number, not {value}.", name=name, value=size)


def require_positive(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not 0 < value < math.inf:
            raise UserError("{name} must be above 0, not {value}.", name=name.replace("_", " "), value=value)
