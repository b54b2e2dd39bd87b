"""The models that the page offers, and the few that are kept loaded."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from nlp.core.checkpoint import CONFIG, read_json
from nlp.core.errors import UserError
from nlp.core.paths import MODELS
from nlp.core.sources import locate

Model = TypeVar("Model")
Loader = Callable[[Path, str], Model]  # A task's `load`.

_KEPT = 6


class Library:
    """Visitors know a model by its name in this list, never by its path."""

    def __init__(self, device: str, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise UserError("{name} is not a folder.", name=folder)
        self.device, self._folder = device, folder
        self._added: dict[tuple[str, str], Path] = {}
        self._loaded: OrderedDict[tuple[Loader[Any], Path, int], Any] = OrderedDict()
        self._lock = threading.Lock()

    def names(self, task: str) -> list[str]:
        return list(self._paths(task))

    def open(self, task: str, load: Loader[Model], name: str | None = None) -> Model:
        """A listed model, by default the bundled one. One that has changed on disk is loaded again."""
        path = MODELS / task if name in (None, "", task) else self._paths(task).get(str(name))
        if path is None:
            raise UserError('There is no model "{name}" in the list.', name=str(name)[:100])
        return self._load(load, path)

    def add(self, task: str, load: Loader[Any], reference: str | Path) -> str:
        """List a path or a Hub model, once it has loaded, and return its name. For the owner only."""
        path = locate(reference, task)
        self._load(load, path)
        paths = self._paths(task)
        stem = path.name if Path(reference).expanduser().exists() else str(reference)
        name, copy = stem, 1
        while paths.get(name, path) != path:
            copy += 1
            name = f"{stem} ({copy})"
        self._added[task, name] = path
        return name

    def _paths(self, task: str) -> dict[str, Path]:
        paths = {task: MODELS / task}
        if folder := self._folder:
            found = [config.parent for config in folder.rglob(CONFIG)] + list(folder.rglob("*.pth"))
            for path in sorted(found):
                parts = path.relative_to(folder).parts
                if not any(part.startswith(".") for part in parts) and _task_of(path) == task:
                    paths["/".join([folder.resolve().name, *parts])] = path
        return paths | {name: path for (kind, name), path in list(self._added.items()) if kind == task}

    def _load(self, load: Loader[Model], path: Path) -> Model:
        marker = path / CONFIG if path.is_dir() else path
        key = (load, path, marker.stat().st_mtime_ns if marker.exists() else 0)
        with self._lock:
            model = self._loaded.get(key)
        if model is None:
            model = load(path, self.device)  # Outside the lock, so that a slow load holds nobody else up.
        with self._lock:
            self._loaded[key] = model
            self._loaded.move_to_end(key)
            while len(self._loaded) > _KEPT:
                self._loaded.popitem(last=False)
        return model


def _task_of(path: Path) -> str | None:
    if path.is_file():
        return "spacing"
    try:
        config = read_json(path, CONFIG)
    except UserError:
        return None
    match config:
        case {"task": str(task)}:
            return task
        case {"architectures": [str(architecture), *_]} if architecture.endswith("ForQuestionAnswering"):
            return "qa"
    return None
