"""Spacing checkpoints on disk: our folders, and the tutorial network's `.pth` files."""

import warnings
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlp.core import checkpoint
from nlp.core.checkpoint import Precision, Tensors
from nlp.core.errors import UserError
from nlp.spacing.features import EOL, Vocabulary
from nlp.spacing.sizes import PRESETS, Sizes

if TYPE_CHECKING:
    from nlp.spacing.model import Network

TASK = "spacing"
VOCABULARY = "vocab.json"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    sizes: Sizes
    vocabulary: Vocabulary
    tensors: Tensors
    training: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Any] = field(default_factory=dict)

    def network(self) -> "Network":
        from nlp.spacing.model import Network

        return checkpoint.build_module(
            self.path, lambda: Network(len(self.vocabulary), self.sizes), self.tensors
        )


def write(saved: Checkpoint, folder: Path, card: str, precision: Precision = "int8") -> None:
    checkpoint.write_tensors(folder, saved.tensors, precision)
    vocabulary = {"folded": saved.vocabulary.folded, "characters": "".join(saved.vocabulary.characters)}
    checkpoint.write_json(folder / VOCABULARY, vocabulary)
    checkpoint.write_config(
        folder, TASK, sizes=asdict(saved.sizes), training=saved.training, metrics=saved.metrics
    )
    (folder / checkpoint.CARD).write_text(card, encoding="utf-8")


def read(path: Path) -> Checkpoint:
    saved = _read_tutorial(path) if path.is_file() else _read_folder(path)
    for name, shape in saved.sizes.tables(len(saved.vocabulary)).items():
        if getattr(saved.tensors.get(f"tables.{name}.weight"), "shape", None) != shape:
            raise checkpoint.mismatched(path)
    if any(tensor.dtype != "float32" for tensor in saved.tensors.values()):
        raise checkpoint.damaged(path, checkpoint.WEIGHTS)
    return saved


def _read_folder(folder: Path) -> Checkpoint:
    config = checkpoint.read_config(folder, TASK)
    try:
        sizes = Sizes(**config["sizes"])
    except (KeyError, TypeError, UserError):
        raise checkpoint.mismatched(folder) from None
    match checkpoint.read_json(folder, VOCABULARY):
        case {"characters": str(characters), "folded": bool(folded)}:
            vocabulary = Vocabulary(characters, folded)
        case _:
            raise checkpoint.damaged(folder, VOCABULARY)
    tensors = checkpoint.read_tensors(folder)
    return Checkpoint(
        folder, sizes, vocabulary, tensors, config.get("training", {}), config.get("metrics", {})
    )


def _read_tutorial(path: Path) -> Checkpoint:
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            saved = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # Unpickling a damaged file can raise nearly anything.
        raise UserError(
            "{name} cannot be opened as a checkpoint: it is damaged, or holds more than weights.",
            name=path.name,
        ) from None
    match saved:
        case {
            "character_to_index": dict(index),
            "embedding_dim": int(embedding),
            "hidden_dim": int(hidden),
            "vocab_size": int(count),
            "model_state_dict": dict(state),
        } if all(isinstance(name, str) and isinstance(t, torch.Tensor) for name, t in state.items()):
            pass
        case _:
            raise UserError("{name} is not a {task} checkpoint.", name=path.name, task=TASK)
    if count != len(index) or set(map(repr, index.values())) != set(map(repr, range(count))):
        raise checkpoint.damaged(path, "character_to_index")
    # A view can claim far more numbers than the file holds.
    if sum(tensor.numel() for tensor in state.values()) > path.stat().st_size:
        raise checkpoint.mismatched(path)
    tensors = {
        "tables.character.weight" if name == "embedding.weight" else f"tagger.{name}": t.detach()
        .float()
        .numpy()
        for name, t in state.items()
    }
    checkpoint.require_finite(path, tensors)
    layers = sum(name.startswith("lstm.weight_hh") for name in state) // 2
    if getattr(state.get("lstm.weight_hh_l0"), "shape", ())[-1:] == (hidden / 2,):
        hidden //= 2  # This file counts both directions.
    try:
        sizes = replace(PRESETS["classic"], embedding=embedding, hidden=hidden, layers=layers)
    except UserError:
        raise checkpoint.mismatched(path) from None
    vocabulary = Vocabulary(sorted(index, key=index.__getitem__)[EOL + 1 :], folded=False)
    progress = {key: saved[key] for key in ("epoch", "loss") if isinstance(saved.get(key), int | float)}
    return Checkpoint(path, sizes, vocabulary, tensors, progress)
