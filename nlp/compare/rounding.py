"""A bundled model with its large matrices rounded to 2 bits: something to compare before any training."""

import hashlib
import shutil
import threading
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from nlp.core import checkpoint

SUFFIX = "-2bit"

_LARGE = 200_000
# Four evenly spaced levels lose least of a normal distribution when they are one deviation apart.
_LEVELS = 4
_writing = threading.Lock()


def rounded_copy(original: Path) -> Path:
    """Written once, to the user's cache folder. The four values are stored as int8, not packed."""
    config = checkpoint.read_json(original, checkpoint.CONFIG)
    weights = (original / checkpoint.WEIGHTS).stat()
    digest = hashlib.sha256(repr((config, weights.st_size, weights.st_mtime_ns)).encode()).hexdigest()
    copy = user_cache_path("malnun") / f"{original.name}{SUFFIX}-{digest[:12]}"
    with _writing:
        if copy.is_dir():
            return copy
        for outdated in copy.parent.glob(f"{original.name}{SUFFIX}-*"):
            shutil.rmtree(outdated, ignore_errors=True)
        tensors = checkpoint.read_tensors(original)
        with checkpoint.staged(copy) as stage:
            for file in original.glob("*.json"):
                shutil.copyfile(file, stage / file.name)
            checkpoint.write_tensors(stage, {name: _coarse(t) for name, t in tensors.items()}, "int8")
            training = {**config.get("training", {}), "rounded_to_bits": 2}
            checkpoint.write_json(stage / checkpoint.CONFIG, {**config, "training": training, "metrics": {}})
    return copy


def _coarse(tensor: np.ndarray) -> np.ndarray:
    if tensor.ndim != 2 or tensor.size < _LARGE or tensor.dtype.kind != "f":
        return tensor
    step = np.sqrt(np.einsum("ij,ij->i", tensor, tensor) / tensor.shape[1])[:, None] + np.float32(1e-12)
    return (np.floor(tensor / step).clip(-_LEVELS // 2, _LEVELS // 2 - 1) + 0.5) * step
