"""How long a piece of work may go on: a deadline, and a flag for a stop button."""

import math
import threading
import time
from dataclasses import dataclass, field


@dataclass
class Deadline:
    minutes: float | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic, kw_only=True)

    @property
    def seconds(self) -> float:
        return math.inf if self.minutes is None else 60 * self.minutes

    def spent(self) -> float:
        return time.monotonic() - self.started

    def over(self, share: float = 1.0) -> bool:
        return self.stop.is_set() or self.spent() > self.seconds * share
