"""Long work that a visitor can stop, and that gives way to the visitor's next request of its kind."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import gradio as gr

from nlp.ui.shell import Shell

_SECONDS_BETWEEN_UPDATES = 0.2


@dataclass
class Job:
    deadline: float
    stopped: bool = False
    replaced: bool = False
    _told: float = field(default_factory=time.monotonic)

    def over(self) -> bool:
        return self.stopped or self.replaced or time.monotonic() > self.deadline

    def update_due(self) -> bool:
        """Each update costs the page a few milliseconds, so quick batches share one."""
        if time.monotonic() - self._told < _SECONDS_BETWEEN_UPDATES:
            return False
        self._told = time.monotonic()
        return True


class Jobs:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._lock = shell, threading.Lock()
        self._running: dict[str | None, Job] = {}

    @contextmanager
    def start(self, request: gr.Request) -> Iterator[Job]:
        """A visitor gets as long as for a training run. The owner has no limit."""
        owner = self._shell.access.is_owner(request)
        job = Job(time.monotonic() + (float("inf") if owner else self._shell.limits.training_seconds))
        with self._lock:
            if earlier := self._running.get(request.session_hash):
                earlier.replaced = True
            self._running[request.session_hash] = job
        try:
            yield job
        finally:
            with self._lock:
                if self._running.get(request.session_hash) is job:
                    del self._running[request.session_hash]

    def stop(self, request: gr.Request) -> None:
        if job := self._running.get(request.session_hash):
            job.stopped = True
