"""What a checkpoint says of itself: task, size, settings, scores and loss curves. No model is loaded.

Anybody may have written these files, so whatever is not as expected is left out.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from unicodedata import normalize

from safetensors import SafetensorError, safe_open

from nlp.compare.checkpoints import Checkpoint
from nlp.core import runs
from nlp.core.checkpoint import CONFIG, read_json
from nlp.core.comparable import Json
from nlp.core.errors import UserError

_MOST_POINTS, _MOST_SETTINGS, _LONGEST_VALUE = 200, 80, 200
_TRANSFORMER_SIZES = ("model_type", "num_hidden_layers", "hidden_size", "num_attention_heads", "vocab_size")


def card(checkpoint: Checkpoint) -> Json:
    config: Any = {}
    with suppress(UserError):
        config = read_json(checkpoint.path, CONFIG)
    config = config if isinstance(config, dict) else {}
    sizes = config.get("sizes") or {name: config[name] for name in _TRANSFORMER_SIZES if name in config}
    return {
        "name": checkpoint.name,
        "task": checkpoint.task,
        "bytes": checkpoint.size(),
        "parameters": _parameters(checkpoint.path),
        "sizes": _flat(sizes),
        "training": _flat(config.get("training")),
        "scores": _flat(config.get("metrics")),
        "curves": _curves(checkpoint.run_folder()),
    }


def trained_on(own: Json, names: str) -> bool:
    """Whether a card names any of these files, which are joined by commas, among its training data."""
    listed = str(own["training"].get("files") or own["training"].get("file") or "")
    return not set(normalize("NFC", listed).split(", ")).isdisjoint(normalize("NFC", names).split(", "))


def _parameters(folder: Path) -> int | None:
    """From the files' headers. Row scales and word counts are stored beside the weights but are none."""
    count = 0
    try:
        for file in folder.glob("*.safetensors"):
            with safe_open(file, "numpy") as opened:
                names = [name for name in opened.keys() if not name.endswith(".scale")]  # noqa: SIM118
                parts = [opened.get_slice(name) for name in names]
                count += sum(math.prod(p.get_shape()) for p in parts if p.get_dtype() not in ("I32", "I64"))
    except (OSError, SafetensorError):
        return None
    return count or None


def _flat(section: object) -> Json:
    def entries(name: str, value: object, depth: int) -> Iterator[tuple[str, object]]:
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            value = dict(enumerate(value, 1))
        if isinstance(value, dict) and depth < 4:
            for key, inner in value.items():
                yield from entries(f"{name} {key}".strip(), inner, depth + 1)
        elif isinstance(value, list):
            yield name, ", ".join(dict.fromkeys(map(str, value)))[:_LONGEST_VALUE]
        elif value is not None:
            yield name, value if _is_number(value) else str(value)[:_LONGEST_VALUE]

    return dict(list(entries("", section, 0))[:_MOST_SETTINGS]) if isinstance(section, dict) else {}


def _curves(folder: Path) -> dict[str, list[tuple[float, float]]]:
    """(step, value) for `train_loss` and for each validation score."""
    try:
        records = runs.read_log(folder)
    except (OSError, ValueError, RecursionError):
        return {}
    curves: dict[str, list[tuple[float, float]]] = {}
    for record in records:
        if isinstance(record, dict) and _is_number(record.get("step")):
            validation = record.get("validation")
            values = {"train_loss": record.get("train_loss"), **_flat(validation)}
            for name, value in values.items():
                if _is_number(value):
                    curves.setdefault(name, []).append((record["step"], value))
    return {name: points[:: -(len(points) // _MOST_POINTS + 1)][::-1] for name, points in curves.items()}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300
