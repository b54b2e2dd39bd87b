"""What a spacing run can be told, apart from its schedule and the network's sizes."""

from dataclasses import dataclass

from nlp.core.errors import UserError
from nlp.core.schedule import require_positive


@dataclass(frozen=True)
class Settings:
    batch_size: int = 64  # Windows a step. A small corpus gets fewer, so that an epoch has enough steps.
    max_length: int = 96  # Characters a window. Lines are laid end to end, so none is cut short.
    learning_rate: float = 0.004
    table_learning_rate: float = 0.2  # Adagrad's, for the n-gram tables.
    dropout: float = 0.03
    validation_share: float = 0.01
    teacher_share: float = 0.7  # How much of the target a teacher's probability makes up, if there is one.

    def __post_init__(self) -> None:
        require_positive(batch_size=self.batch_size, learning_rate=self.learning_rate)
        if self.max_length < 8:
            raise UserError("The maximum length must be 8 or more.")
        if not (0 <= self.dropout < 1 and 0 < self.validation_share < 1):
            raise UserError("The dropout and the validation share must be between 0 and 1.")
