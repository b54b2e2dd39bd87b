"""How long a classifier's training may go on, and who is told how far it is."""

from collections.abc import Callable
from dataclasses import dataclass

from nlp.core.deadline import Deadline
from nlp.core.errors import UserError


class OutOfTime(UserError):
    """Ends the fit in progress. A user sees it only if no earlier fit had finished."""


@dataclass
class Budget(Deadline):
    report: Callable[[float], object] = lambda share: None

    def proceed(self) -> None:
        if self.over():
            raise OutOfTime("Training ended before a first model was ready. Give it more time or fewer rows.")
