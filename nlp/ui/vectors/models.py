"""The models that the tab can open: the owner's list, and what visitors have just trained."""

import secrets
import threading
from collections import OrderedDict

from nlp import vectors
from nlp.core.errors import UserError
from nlp.ui.library import Library
from nlp.vectors.predict import WordVectors

_PREFIX = "run:"
_KEPT_RUNS, _KEPT_BYTES = 200, 300_000_000


class Models:
    """A visitor's run is in no list. It has a name that nobody can guess, until newer runs push it out."""

    def __init__(self, library: Library) -> None:
        self._library = library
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

    def keep(self, model: WordVectors) -> str:
        name = _PREFIX + secrets.token_urlsafe()
        with self._lock:
            runs = self._runs
            runs[name] = model
            while len(runs) > _KEPT_RUNS or (
                len(runs) > 1 and sum(m.vectors.nbytes for m in runs.values()) > _KEPT_BYTES
            ):
                runs.popitem(last=False)
        return name
