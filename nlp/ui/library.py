"""The models that the page offers, and the few that are kept loaded."""

import os
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from nlp.compare import checkpoints
from nlp.compare.checkpoints import Checkpoint, Stamp
from nlp.compare.rounding import SUFFIX
from nlp.core.device import release_memory
from nlp.core.errors import UserError
from nlp.core.limits import MEGABYTE
from nlp.core.paths import MODELS
from nlp.core.runs import EPOCHS
from nlp.ui.gpu import Host

Model = TypeVar("Model")
Loader = Callable[[Any, str], Model]  # A task's `load`.

# Beside the bundled models, which stay. Two always fit, whatever they weigh, since a comparison needs two.
KEPT, _KEPT_BYTES = 4, 2_000 * MEGABYTE


class _Loaded(NamedTuple):
    model: Any
    stamp: Stamp
    size: int


class Library:
    """Visitors know a model by its name in this list, never by its path."""

    def __init__(self, host: Host, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise UserError("{name} is not a folder.", name=folder)
        self.host, self._folder = host, folder and folder.resolve()
        self._found: dict[tuple[str, str], Checkpoint] = {}  # By task and name, as last seen in the folder.
        self._added: dict[tuple[str, str], Checkpoint] = {}
        self._loaded: OrderedDict[tuple[Loader[Any], Path, str], _Loaded] = OrderedDict()
        self._new_locks()
        if host.lends:  # A worker may be forked while another thread holds a lock.
            os.register_at_fork(after_in_child=self._new_locks)

    def _new_locks(self) -> None:
        self._loading: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def names(self, task: str) -> list[str]:
        """The folder is read anew, so a run that is still training shows each epoch as it is written."""
        self._look()
        return [
            *checkpoints.bundled(task),
            *(name for kind, name in self._found | self._added if kind == task),
        ]

    def newest(self, task: str) -> str | None:
        """The run or file that was written last, of those listed beside the bundled model."""
        listed = [each for each in (self._found | self._added).values() if each.task == task]
        runs = [each for each in listed if each.path.parent.name != EPOCHS and each.path.exists()]
        return max(runs, key=Checkpoint.written).name if runs else None

    def checkpoint(self, task: str, name: str | None = None) -> Checkpoint:
        """A listed model, by default the bundled one."""
        if shipped := checkpoints.bundled(task).get(str(name or task)):
            return shipped
        if name == task + SUFFIX:
            return checkpoints.rounded(task)
        key = (task, str(name))
        if key not in self._added and key not in self._found:
            self._look()
        if listed := self._added.get(key) or self._found.get(key):
            return listed
        raise UserError('There is no model "{name}" in the list.', name=str(name)[:100])

    def open(self, task: str, load: Loader[Model], name: str | None = None) -> Model:
        return self.load(self.checkpoint(task, name), load)

    def add(self, task: str, load: Loader[Any], reference: str | Path | Checkpoint) -> str:
        """List a path or a Hub model, once it has loaded, and return its name. For the owner only."""
        new = (
            reference if isinstance(reference, Checkpoint) else checkpoints.find(reference, assumed_task=task)
        )
        if new.task != task:
            raise UserError(
                "{name} is a {found} checkpoint, not a {task} one.", name=new.name, found=new.task, task=task
            )
        self.load(new, load)
        if new in checkpoints.bundled(task).values() or (
            new.name == task + SUFFIX and new == checkpoints.rounded(task)
        ):
            return new.name
        with self._lock:
            listed = {
                name: each.path for (kind, name), each in (self._found | self._added).items() if kind == task
            }
            name, copy = next((name for name, path in listed.items() if path == new.path), new.name), 1
            while name in _reserved(task) or listed.get(name, new.path) != new.path:
                copy += 1
                name = f"{new.name} ({copy})"
            self._added = self._added | {(task, name): replace(new, name=name)}
        return name

    def load(self, checkpoint: Checkpoint, load: Loader[Model]) -> Model:
        """From the cache, unless its files have changed since."""
        key = (load, checkpoint.path, self.host.device)
        with self._lock:
            loading = self._loading[checkpoint.path]
        with loading:  # Forty students who ask at once load it once, and hold up no other model.
            with self._lock:
                loaded = self._loaded.get(key)
            if loaded is None or loaded.stamp != checkpoint.stamp():
                loaded = self._read(checkpoint, load)
            with self._lock:
                dropped = self._loaded.get(key, loaded) is not loaded
                self._loaded[key] = loaded
                self._loaded.move_to_end(key)
                dropped |= self._make_room()
        if dropped:
            release_memory()
        return loaded.model

    def _read(self, checkpoint: Checkpoint, load: Loader[Model]) -> _Loaded:
        """A run replaces its best checkpoint file by file, so a load that overlaps that is done again."""
        for _ in range(3):
            stamp = checkpoint.stamp()
            try:
                model = load(checkpoint.source, self.host.device)
            except UserError:
                if checkpoint.stamp() == stamp:
                    raise
                continue
            if checkpoint.stamp() == stamp:
                return _Loaded(model, stamp, checkpoint.size())
        raise UserError("{name} is still being written. Try again in a moment.", name=checkpoint.name)

    def _make_room(self) -> bool:
        others = [key for key in self._loaded if key[1].parent != MODELS]
        count = len(others)
        while len(others) > 2 and (
            len(others) > KEPT or sum(self._loaded[key].size for key in others) > _KEPT_BYTES
        ):
            del self._loaded[others.pop(0)]
        return len(others) < count

    def _look(self) -> None:
        if folder := self._folder:
            found = {}
            for path, task in checkpoints.under(folder):
                name = "/".join([folder.name, *path.relative_to(folder).parts])
                name = f"./{name}" if name in _reserved(task) else name
                found[task, name] = Checkpoint(name, task, path)
            self._found = found


def _reserved(task: str) -> list[str]:
    return [*checkpoints.bundled(task), task + SUFFIX]
