"""Which device runs the models."""

import gc
import os
import re
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nlp.core.errors import UserError


def choose_device(name: str = "auto") -> str:
    """Return a torch device name. `auto` is CUDA, then MPS, then the CPU."""
    name = name.lower()
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", name):
        raise UserError('"{name}" is not a device. Choose auto, cpu, cuda, cuda:N or mps.', name=name)
    if name == "cpu" or (name == "auto" and not _may_have_gpu()):
        return "cpu"

    import torch

    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if torch.cuda.is_available():
        present.insert(0, "cuda")
    if torch.backends.mps.is_available():
        present.append("mps")
    if name == "auto":
        return next((device for device in present if ":" not in device), "cpu")
    if name not in present:
        raise UserError("This machine has no {name} device that torch can use.", name=name)
    return name


def cores(most: int = 8) -> int:
    """How many threads to share work among. A container may be kept to a few of the machine's cores."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(most, usable)


def describe_device(device: str) -> str:
    if not device.startswith("cuda"):
        return device.upper()

    import torch

    return torch.cuda.get_device_name(device)


@contextmanager
def surviving_full_memory() -> Iterator[None]:
    """Work that runs out of GPU memory fails with a plain message, and gives back what it took."""
    try:
        yield
    except RuntimeError as error:
        if not isinstance(error, getattr(sys.modules.get("torch"), "OutOfMemoryError", ())):
            raise
        traceback.clear_frames(error.__traceback__)  # They hold the tensors.
        release_memory()
        raise UserError("The GPU ran out of memory. Try a shorter input or a smaller model.") from None


def release_memory() -> None:
    """A model may be part of a reference cycle, and torch keeps freed GPU memory for itself."""
    gc.collect()
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.empty_cache()


def _may_have_gpu() -> bool:
    """Importing torch takes seconds, which a machine with no GPU driver can skip."""
    return (
        "torch" in sys.modules
        or sys.platform == "darwin"
        or shutil.which("nvidia-smi") is not None
        or any(Path("/dev", driver).exists() for driver in ("nvidiactl", "dxg", "kfd"))
    )
