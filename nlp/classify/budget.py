"""How long a training may go on, and who is told how far it is."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from nlp.core.errors import UserError


class OutOfTime(UserError):
    """Ends the fit in progress. A user sees it only if no earlier fit had finished."""


@dataclass
class Budget:
    seconds: float = math.inf
    stop: threading.Event = field(default_factory=threading.Event)
    report: Callable[[float], object] = lambda share: None
    started: float = field(default_factory=time.monotonic)

    def spent(self) -> float:
        return time.monotonic() - self.started

    def over(self) -> bool:
        return self.stop.is_set() or self.spent() > self.seconds

    def proceed(self) -> None:
        if self.over():
            raise OutOfTime("Training ended before a first model was ready. Give it more time or fewer rows.")
