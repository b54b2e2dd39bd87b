"""Running a checkpoint over lines of any length: ONNX Runtime on a CPU, torch on anything else."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nlp.core.device import cores
from nlp.spacing.features import BOL, Features, features
from nlp.spacing.store import Checkpoint

if TYPE_CHECKING:
    from nlp.core.export import Traceable

WINDOW, MARGIN = 512, 32
_THREAD_SHARE = 2_000  # Positions that make a thread worth starting.
_GPU_BATCH = 250_000


class Window(NamedTuple):
    """The network reads `start:end`, and its answers for `keep_from:keep_to` are used."""

    start: int
    end: int
    keep_from: int
    keep_to: int


def windows_of(start: int, end: int) -> Iterator[Window]:
    """A long line is read in overlapping windows, so that every gap has MARGIN characters on each side."""
    step = end - start if end - start <= WINDOW else WINDOW - 2 * MARGIN
    for keep_from in range(start, end, step):
        keep_to = min(keep_from + step, end)
        yield Window(max(start, keep_from - MARGIN), min(end, keep_to + MARGIN), keep_from, keep_to)


class Runtime:
    def __init__(self, saved: Checkpoint, device: str) -> None:
        self._read = _OnCpu(saved) if device == "cpu" else _OnTorch(saved, device)

    def logits(self, ids: np.ndarray, typed: np.ndarray) -> np.ndarray:
        """`ids` holds lines end to end, each from BOL to EOL. A line's result never depends on the others."""
        bounds = [*np.flatnonzero(ids == BOL).tolist(), len(ids)]
        windows = [window for line in pairwise(bounds) for window in windows_of(*line)]
        logits = np.empty(len(ids), np.float32)
        for (start, _, keep_from, keep_to), read in zip(
            windows, self._read(features(ids, typed), windows), strict=True
        ):
            logits[keep_from:keep_to] = read[keep_from - start : keep_to - start]
        return logits


class _OnCpu:
    """The tables stay in NumPy, and the rest of the network is exported."""

    def __init__(self, saved: Checkpoint) -> None:
        from nlp.core.export import open_session

        shapes = saved.sizes.tables(len(saved.vocabulary))
        self._tables = {name: saved.tensors[f"tables.{name}.weight"] for name in shapes}

        def traceable() -> "Traceable":
            import torch

            from nlp.core.export import Traceable

            vectors = torch.zeros(3, 1, sum(width for _, width in shapes.values()))
            return Traceable(saved.network().tagger, {"vectors": vectors}, {"vectors": [0]})

        identity: list[bytes | np.ndarray] = [
            Path(__file__).with_name("model.py").read_bytes(),
            repr((saved.sizes, [(name, tensor.shape) for name, tensor in saved.tensors.items()])).encode(),
            *(tensor for name, tensor in saved.tensors.items() if name.startswith("tagger.")),
        ]
        # The tutorial network stays in float32, so that its files answer exactly as they do in the tutorial.
        self._session = open_session(traceable, identity, int8=saved.vocabulary.folded)

    def __call__(self, found: Features, windows: list[Window]) -> list[np.ndarray]:
        threads = min(cores(), len(found["character"]) // _THREAD_SHARE)
        if threads < 2:
            return self._read(found, windows)
        size = len(windows) // (8 * threads) + 1
        shares = [windows[start : start + size] for start in range(0, len(windows), size)]
        with ThreadPoolExecutor(threads) as pool:
            return [read for share in pool.map(partial(self._read, found), shares) for read in share]

    def _read(self, found: Features, windows: list[Window]) -> list[np.ndarray]:
        if not windows:
            return []
        start, end = windows[0].start, windows[-1].end
        columns = [table.take(found[name][start:end] % len(table), 0) for name, table in self._tables.items()]
        vectors = np.concatenate(columns, axis=1)[:, None]
        # One window a call: in int8, the rows of a batch would share their activation scales.
        return [
            self._session.run(None, {"vectors": vectors[window.start - start : window.end - start]})[0][:, 0]
            for window in windows
        ]


class _OnTorch:
    """Windows of one length form a batch, which needs no padding."""

    def __init__(self, saved: Checkpoint, device: str) -> None:
        self._network, self._device = saved.network().to(device), device

    def __call__(self, found: Features, windows: list[Window]) -> list[np.ndarray]:
        import torch

        tensors = {name: torch.as_tensor(array, device=self._device) for name, array in found.items()}
        by_length = defaultdict(list)
        for window in windows:
            by_length[window.end - window.start].append(window)
        reads: dict[Window, np.ndarray] = {}
        with torch.inference_mode():
            for length, alike in by_length.items():
                for first in range(0, len(alike), _GPU_BATCH // length):
                    batch = alike[first : first + _GPU_BATCH // length]
                    starts = torch.tensor([[window.start] for window in batch], device=self._device)
                    places = starts + torch.arange(length, device=self._device)
                    logits = self._network({name: tensor[places] for name, tensor in tensors.items()})
                    reads.update(zip(batch, logits.cpu().numpy(), strict=True))
        return [reads[window] for window in windows]
