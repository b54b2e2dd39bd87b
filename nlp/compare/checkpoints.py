"""Checkpoints on disk, before any is loaded: where they are, whose task they are, and if they changed."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from nlp.compare import archives, rounding
from nlp.compare.tasks import TASKS
from nlp.core import runs
from nlp.core.checkpoint import CONFIG, read_json
from nlp.core.errors import UserError
from nlp.core.paths import MODELS
from nlp.core.sources import locate

Stamp = tuple[tuple[str, int, int], ...]

_TORCH_SUFFIXES = (".pth", ".pt")
_MODEL_SUFFIXES = (".safetensors", ".json", ".bin", ".txt", ".model")
_VECTOR_FILE = re.compile(r".*\.(vec|bin|txt)(\.gz|\.xz)?", re.IGNORECASE)
# word2vec's header, or GloVe's first word and numbers.
_VECTOR_START = re.compile(rb"(\xef\xbb\xbf)?(\d+ \d+\s*\n|\S+( -?\d+\.\d+(e[-+]?\d+)?){2})")


class Scratch:
    """A temporary folder that goes when the last checkpoint in it is forgotten."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="malnun-"))
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    task: str
    path: Path
    scratch: Scratch | None = field(default=None, compare=False, repr=False)
    hub_name: str | None = None

    @property
    def source(self) -> str | Path:
        """What the task's `load` is given. From a Hub name, it can fetch files that only it knows of."""
        return self.hub_name or self.path

    def stamp(self) -> Stamp:
        """The name, size and time of each file that makes the model. It changes when one is overwritten."""
        try:
            files = [self.path] if self.path.is_file() else sorted(self.path.iterdir())
            stats = [(f.name, f.stat()) for f in files if f == self.path or f.suffix in _MODEL_SUFFIXES]
        except OSError:
            raise UserError("{name} is no longer on disk.", name=self.name) from None
        return tuple((name, stat.st_size, stat.st_mtime_ns) for name, stat in stats)

    def key(self) -> tuple[Path, Stamp]:
        return self.path, self.stamp()

    def size(self) -> int:
        """In bytes."""
        return sum(size for _, size, _ in self.stamp())

    def written(self) -> int:
        """When, in nanoseconds."""
        return max((time for *_, time in self.stamp()), default=0)

    def run_folder(self) -> Path:
        return _run_folder(self.path)

    def epochs(self) -> dict[int, "Checkpoint"]:
        """The checkpoints of this one's run: `epochs/001` and so on, or files named as `epoch_1.pth` is."""
        if named := self.path.is_file() and re.fullmatch(r"(?i)(.*epoch\D?)\d+(\.\w+)", self.path.name):
            folder, pattern = self.path.parent, rf"{re.escape(named[1])}(\d+){re.escape(named[2])}"
        else:
            folder, pattern = self.run_folder() / runs.EPOCHS, r"(\d+)"
        found = {
            int(match[1]): Checkpoint(path.name, self.task, path, self.scratch)
            for path in (folder.iterdir() if folder.is_dir() else ())
            if (match := re.fullmatch(pattern, path.name, re.ASCII)) and task_of(path) == self.task
        }
        return dict(sorted(found.items()))


@cache
def bundled(task: str) -> dict[str, Checkpoint]:
    """By name. The first is named after the task, and others, such as chat-ja, start with it."""
    return {
        path.name: Checkpoint(path.name, task, path) for path in [MODELS / task, *MODELS.glob(f"{task}-*")]
    }


def rounded(task: str) -> Checkpoint:
    return Checkpoint(task + rounding.SUFFIX, task, rounding.rounded_copy(MODELS / task))


def find(
    reference: str | Path,
    megabytes: int | None = None,
    scratch: Scratch | None = None,
    assumed_task: str | None = None,
) -> Checkpoint:
    """From a bundled name, a folder, a file, a zipped folder or a Hub name.

    `megabytes` limits what an archive unpacks to. `scratch` is the temporary folder that holds an upload.
    What no task recognises is refused, unless there is an `assumed_task` whose reader can judge it.
    """
    on_disk = os.path.exists(Path(reference).expanduser())  # noqa: PTH110 (Path.exists raises on long names)
    if not on_disk and reference in [task + rounding.SUFFIX for task in TASKS]:
        return rounded(str(reference).removesuffix(rounding.SUFFIX))
    try:
        path = locate(reference, "")
    except (OSError, ValueError):
        raise UserError(
            "There is no model {name}: it is not a bundled name, a file or a folder.",
            name=str(reference)[:100],
        ) from None
    name = _short_name(path) if on_disk else str(reference)
    if path.is_file() and path.suffix.lower() == ".zip":
        return _unzipped(path, megabytes)
    task = task_of(path) or assumed_task or _require_task(path, name)
    if task == "spacing" and path.is_file():
        archives.check_torch_file(path, megabytes)
    return Checkpoint(name, task, path, scratch, None if on_disk or path.parent == MODELS else name)


def under(folder: Path) -> Iterator[tuple[Path, str]]:
    """Every finished checkpoint under a folder, with its task. What is being written is hidden by a dot."""
    seen = set()
    for root, folders, files in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(root)) in seen:  # A link may lead back to a folder above it.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        inside = CONFIG in files
        for path in [Path(root)] if inside else [Path(root, name) for name in sorted(files)]:
            if path.name != runs.STATE and (inside or path.name[0] != ".") and (task := task_of(path)):
                yield path, task


def task_of(path: Path) -> str | None:
    with suppress(UserError, OSError):
        if path.is_dir():
            match read_json(path, CONFIG):
                case {"task": str(task)}:
                    return task
                case {"architectures": [str(name), *_]} if name.endswith("ForQuestionAnswering"):
                    return "qa"
                case {"architectures": [str(name), *_]} if name.endswith("ForSequenceClassification"):
                    return "classify"
        elif path.suffix.lower() in _TORCH_SUFFIXES:
            return "spacing"
        elif match := _VECTOR_FILE.fullmatch(path.name):
            if match[2]:
                return "vectors" if match[1].lower() != "txt" else None
            with path.open("rb") as file:
                return "vectors" if _VECTOR_START.match(file.read(300)) else None
    return None


def told_apart(a: Checkpoint, b: Checkpoint) -> list[Checkpoint]:
    """`old/best` and `new/best` are named with the folder above them."""
    alike = a.name == b.name and a.path != b.path
    return [
        replace(each, name=f"{each.run_folder().parent.name}/{each.name}")
        if alike and each.path.parent != MODELS and not each.scratch
        else each
        for each in (a, b)
    ]


def require_same_task(a: Checkpoint, b: Checkpoint) -> None:
    if a.task != b.task:
        raise UserError(
            "{a} is a {first} checkpoint and {b} is a {second} checkpoint. Choose two of one task.",
            a=a.name,
            first=a.task,
            b=b.name,
            second=b.task,
        )


def require_epochs(run: Checkpoint) -> dict[int, Checkpoint]:
    if epochs := run.epochs():
        return epochs
    raise UserError("{name} has no checkpoints by epoch. Choose a training run as B.", name=run.name)


def _require_task(path: Path, name: str) -> str:
    if task := task_of(path):
        return task
    if path.is_file() and _VECTOR_FILE.fullmatch(path.name):
        return "vectors"  # Its reader says what is wrong with it.
    if path.is_file():
        raise UserError(
            "{name} is not a checkpoint. Give a folder, a zipped folder, a .pth file or word vectors.",
            name=name,
        )
    if not (path / CONFIG).is_file():
        raise UserError("{name} is not a checkpoint: it has no config.json.", name=name)
    read_json(path, CONFIG)
    raise UserError("The config.json of {name} names no task that malnun knows.", name=name)


def _unzipped(archive: Path, megabytes: int | None) -> Checkpoint:
    scratch = Scratch()
    # Messages about a damaged checkpoint name its folder.
    folder = scratch.path / (archive.stem.lstrip(".") or "checkpoint")
    try:
        archives.unpack(archive, folder, megabytes)
        found = [path for path, _ in under(folder)] or [file.parent for file in folder.rglob(CONFIG)]
        outermost = [path for path in found if not any(other in path.parents for other in found)]
        if len(outermost) != 1:
            raise UserError(
                "{name} must hold one checkpoint, but it holds {count}.",
                name=archive.name,
                count=len(outermost),
            )
        if outermost[0].is_file():
            archives.check_torch_file(outermost[0], megabytes)
        return Checkpoint(folder.name, _require_task(outermost[0], archive.name), outermost[0], scratch)
    except UserError:
        scratch.remove()
        raise


def _short_name(path: Path) -> str:
    """A report is sent to others, so a name holds no folder above the run's own."""
    return path.relative_to(_run_folder(path).parent).as_posix()


def _run_folder(path: Path) -> Path:
    if path.parent.name == runs.EPOCHS:
        return path.parent.parent
    return path.parent if path.name == runs.LATEST and (path.parent / runs.STATE).exists() else path
