"""Long work that a visitor can stop, and that ends when the visitor leaves or asks for the next."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import gradio as gr

from nlp.core.device import surviving_full_memory
from nlp.ui.shell import Shell

Result = TypeVar("Result")

# Options of an event that trains. All tabs share two places, so that typing stays quick on two cores.
TRAINING: dict[str, Any] = {"concurrency_limit": 2, "concurrency_id": "training", "api_visibility": "private"}

_SECONDS_BETWEEN_UPDATES = 0.2


@dataclass
class Job:
    deadline: float
    stop: threading.Event = field(default_factory=threading.Event)
    replaced: bool = False
    _told: float = field(default_factory=time.monotonic)

    def over(self) -> bool:
        return self.stop.is_set() or time.monotonic() > self.deadline

    def update_due(self) -> bool:
        """Each update costs the page a few milliseconds, so quick batches share one."""
        if time.monotonic() - self._told < _SECONDS_BETWEEN_UPDATES:
            return False
        self._told = time.monotonic()
        return True

    def follow(self, work: Callable[[], Result]) -> Iterator[Future[Result]]:
        """Work in a thread, and yield a few times a second until it is done, and once more then."""
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            try:
                while not future.done():
                    yield future
                    wait([future], _SECONDS_BETWEEN_UPDATES)
                yield future
            finally:
                self.stop.set()  # Also when the visitor has gone and nobody reads the reports.


class Jobs:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._lock = shell, threading.Lock()
        self._running: dict[str | None, Job] = {}
        shell.blocks.unload(self.stop)

    @contextmanager
    def start(self, request: gr.Request) -> Iterator[Job]:
        """A visitor gets as long as for a training run. The owner has no limit."""
        owner = self._shell.access.is_owner(request)
        job = Job(time.monotonic() + (float("inf") if owner else self._shell.limits.training_seconds))
        with self._lock:
            if earlier := self._running.get(request.session_hash):
                earlier.replaced = True
                earlier.stop.set()
            self._running[request.session_hash] = job
        try:
            with surviving_full_memory():
                yield job
        finally:
            with self._lock:
                if self._running.get(request.session_hash) is job:
                    del self._running[request.session_hash]

    def stop(self, request: gr.Request) -> None:
        if job := self._running.get(request.session_hash):
            job.stop.set()
