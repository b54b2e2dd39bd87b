"""The models that the tab can open: the owner's list, and what visitors have just trained."""

import secrets
import threading
from collections import OrderedDict

import gradio as gr

from nlp import vectors
from nlp.core.errors import UserError
from nlp.ui.shell import Shell
from nlp.vectors.predict import WordVectors

_PREFIX = "run:"
_KEPT_RUNS, _KEPT_BYTES = 200, 300_000_000


class Models:
    """A visitor's run is in no list, and has a name that nobody can guess.

    It goes when its visitor trains again or leaves, or when newer runs need its memory.
    """

    def __init__(self, shell: Shell) -> None:
        self._library = shell.library
        self._names: dict[str | None, str] = {}  # By session.
        shell.blocks.unload(self.forget)
        self._runs: OrderedDict[str, WordVectors] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, name: str | None) -> WordVectors:
        if not isinstance(name, str) or not name.startswith(_PREFIX):
            return self._library.open("vectors", vectors.load, name)
        with self._lock:
            if name not in self._runs:
                raise UserError("That run is no longer on the server. Train it again.")
            self._runs.move_to_end(name)
            return self._runs[name]

    def forget(self, request: gr.Request) -> None:
        with self._lock:
            self._runs.pop(self._names.pop(request.session_hash, ""), None)

    def keep(self, model: WordVectors, request: gr.Request) -> str:
        self.forget(request)
        name = self._names[request.session_hash] = _PREFIX + secrets.token_urlsafe()
        with self._lock:
            runs = self._runs
            runs[name] = model
            while len(runs) > _KEPT_RUNS or (
                len(runs) > 1 and sum(m.vectors.nbytes for m in runs.values()) > _KEPT_BYTES
            ):
                runs.popitem(last=False)
        return name
