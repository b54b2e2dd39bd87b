"""Checkpoint folders: written whole or not at all, and read without running code.

Tensors are NumPy arrays here, so that a model can load without importing torch.
"""

import json
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from nlp.core.errors import UserError

if TYPE_CHECKING:
    from torch import nn

FORMAT_VERSION = 1
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
CARD = "README.md"
PARTIAL = ".partial-"

Tensors = dict[str, np.ndarray]
Precision = Literal["float32", "float16", "int8"]
Module = TypeVar("Module", bound="nn.Module")

_SCALE = ".scale"
_INT8_FROM = 200_000  # Smaller matrices stay float16: they weigh little and every prediction uses them.


def require_unused(folder: Path) -> None:
    """Call before long work whose result goes to `folder`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError("{folder} already holds something. Choose a new folder.", folder=folder)


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield a hidden temporary folder whose files become `folder`'s when the block succeeds.

    A new folder appears in one rename. In an existing one each file is renamed into place, the config last.
    """
    exists = folder.is_dir()
    stage = (folder if exists else folder.parent) / f"{PARTIAL}{uuid.uuid4().hex}"
    try:
        stage.mkdir(parents=True)
        yield stage
        if exists:
            for file in sorted(stage.iterdir(), key=lambda file: file.name == CONFIG):
                file.replace(folder / file.name)
        else:
            stage.rename(folder)
    except OSError as error:
        raise UserError("Cannot write {name}: {reason}.", name=folder, reason=error.strerror) from None
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def write_config(folder: Path, task: str, **sections: object) -> None:
    """The usual sections are `sizes`, `training` and `metrics`."""
    write_json(folder / CONFIG, {"task": task, "format_version": FORMAT_VERSION, **sections})


def write_tensors(folder: Path, tensors: Mapping[str, np.ndarray], precision: Precision = "float32") -> None:
    """`int8` stores each large matrix with one scale a row, and the other floats as float16."""
    stored = {}
    for name, tensor in tensors.items():
        if tensor.dtype.kind != "f":
            stored[name] = tensor
        elif precision == "int8" and tensor.ndim == 2 and tensor.size >= _INT8_FROM:
            scale = np.maximum(np.abs(tensor).max(axis=1, keepdims=True) / 127, 1e-6).astype(np.float16)
            stored[name] = np.rint(tensor / scale).clip(-127, 127).astype(np.int8)
            stored[name + _SCALE] = scale
        else:
            stored[name] = tensor.astype(np.float32 if precision == "float32" else np.float16)
    (folder / WEIGHTS).write_bytes(save({name: np.asarray(t, order="C") for name, t in stored.items()}))


def damaged(path: Path, part: str) -> UserError:
    return UserError(
        "The checkpoint {name} is damaged: {part} is missing or wrong.", name=path.name, part=part
    )


def read_json(folder: Path, name: str) -> Any:
    try:
        return json.loads((folder / name).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError):
        raise damaged(folder, name) from None


def read_config(folder: Path, task: str) -> dict[str, Any]:
    if not (folder / CONFIG).is_file():
        raise UserError("{name} is not a checkpoint: it has no config.json.", name=folder.name)
    config = read_json(folder, CONFIG)
    if not isinstance(config, dict) or config.get("task") != task:
        raise UserError("{name} is not a {task} checkpoint.", name=folder.name, task=task)
    if config.get("format_version") != FORMAT_VERSION:
        raise UserError("{name} has a format that this malnun does not know. Upgrade it.", name=folder.name)
    return config


def read_tensors(folder: Path) -> Tensors:
    """Floats come back as float32, however they were stored."""
    try:
        stored = load_file(folder / WEIGHTS)
        tensors = {}
        for name, tensor in stored.items():
            if name + _SCALE in stored and tensor.dtype == np.int8:
                scale = stored[name + _SCALE].astype(np.float32).reshape(len(tensor), 1)
                tensors[name] = tensor.reshape(len(tensor), tensor.shape[1]) * scale
            elif not (name.endswith(_SCALE) and name.removesuffix(_SCALE) in stored):
                tensors[name] = tensor.astype(np.float32, copy=False) if tensor.dtype.kind == "f" else tensor
    except (OSError, SafetensorError, TypeError, ValueError, IndexError):
        raise damaged(folder, WEIGHTS) from None
    require_finite(folder, stored)
    return tensors


def require_finite(path: Path, tensors: Tensors) -> None:
    for name, tensor in tensors.items():
        if tensor.dtype.kind == "f" and not np.isfinite(tensor).all():
            raise damaged(path, name)


def tensors_of(model: "nn.Module") -> Tensors:
    return {name: tensor.detach().cpu().numpy() for name, tensor in model.state_dict().items()}


def build_module(path: Path, make: Callable[[], Module], tensors: Tensors) -> Module:
    """Fill `make()` with the tensors. It is built without storage, so false sizes allocate nothing.

    The caller bounds any count of layers first, since each layer is a Python object even then.
    """
    import torch

    try:
        with torch.device("meta"):
            model = make()
        model.load_state_dict({name: torch.from_numpy(t) for name, t in tensors.items()}, assign=True)
    except (RuntimeError, TypeError, ValueError, AssertionError, OverflowError):
        raise mismatched(path) from None
    return model.eval()


def mismatched(path: Path) -> UserError:
    return UserError("The checkpoint {name} is damaged: its sizes do not match its weights.", name=path.name)
