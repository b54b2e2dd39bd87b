"""The fast path on a CPU: a torch module exported to ONNX Runtime, with int8 weights.

Exporting needs torch, which takes seconds to import, so graphs are kept in the user's cache folder.
"""

import hashlib
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
import onnxruntime
from platformdirs import user_cache_path

if TYPE_CHECKING:
    import torch

_KEPT_GRAPHS = 32
_exporting = threading.Lock()  # torch's exporter keeps global state.


@dataclass(frozen=True)
class Traceable:
    """A module, an example of each argument of its `forward`, and the axes of each that may vary."""

    module: "torch.nn.Module"
    examples: Mapping[str, "torch.Tensor"]
    free_axes: Mapping[str, list[int]]


def open_session(
    make: Callable[[], Traceable], identity: Iterable[bytes | np.ndarray], *, int8: bool = True
) -> onnxruntime.InferenceSession:
    """`identity` is all that the graph depends on: the model's source code, its sizes and its weights.

    A session uses one thread and may be called from many. In int8 the rows of a batch share their
    activation scales, so call it with one example at a time where a result must not depend on its neighbours.
    """
    digest = hashlib.sha256(f"{onnxruntime.__version__} {version('torch')} {int8}".encode())
    for part in identity:
        digest.update(part if isinstance(part, bytes) else part.tobytes())
    cached = user_cache_path("malnun") / f"{digest.hexdigest()}.onnx"
    try:
        graph = cached.read_bytes()
    except OSError:
        graph = _export(make(), int8)
        with suppress(OSError):  # A read-only home only costs the export again.
            _keep(cached, graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _export(traceable: Traceable, int8: bool) -> bytes:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.quantization.shape_inference import quant_pre_process

    with _exporting, TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = Path(folder, "model.onnx")
        torch.onnx.export(
            traceable.module.eval(),
            tuple(traceable.examples.values()),
            path,
            input_names=list(traceable.examples),
            dynamic_axes={
                name: {axis: f"{name}_{axis}" for axis in axes} for name, axes in traceable.free_axes.items()
            },
            dynamo=False,
        )
        if int8:
            quant_pre_process(path, path, skip_symbolic_shape=True)
            # Full-range weights can saturate on processors without VNNI.
            quantize_dynamic(
                path, path, op_types_to_quantize=["MatMul", "LSTM"], per_channel=True, reduce_range=True
            )
        return path.read_bytes()


def _keep(cached: Path, graph: bytes) -> None:
    cached.parent.mkdir(parents=True, exist_ok=True)
    partial = cached.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    partial.write_bytes(graph)
    partial.replace(cached)
    for old in sorted(cached.parent.glob("*.onnx"), key=lambda file: file.stat().st_mtime)[:-_KEPT_GRAPHS]:
        old.unlink()
