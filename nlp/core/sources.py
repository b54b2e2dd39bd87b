"""From what a user calls a model (a bundled name, a path or a Hub name) to a place on disk."""

import re
from pathlib import Path

from nlp.core.checkpoint import CONFIG, WEIGHTS, read_json
from nlp.core.errors import UserError
from nlp.core.paths import MODELS

# Weights, configs and vocabularies: never code, and none of a run's epochs.
_HUB_FILES = ["*.safetensors", "*.json", "*.jsonl", "*.txt", "*.model", "README.md"]


def locate(model: str | Path | None, task: str) -> Path:
    """`None` is the task's bundled model. A checkpoint on disk wins over a bundled one of the same name."""
    if model is None:
        return MODELS / task
    path = Path(model).expanduser()
    if path.name in (CONFIG, WEIGHTS) and path.is_file():
        return path.parent.resolve()
    if path.is_file() or (path / CONFIG).is_file():
        return path.resolve()
    if re.fullmatch(r"[\w-]+", str(model)) and (MODELS / model / CONFIG).is_file():
        return MODELS / model
    if path.exists():
        return path.resolve()
    if (
        isinstance(model, str)
        and re.fullmatch(r"\w[\w.-]*/[\w.-]+", model, re.ASCII)
        and not path.parent.exists()
    ):
        return download(model)
    raise UserError("There is no model {name}: it is not a bundled name, a file or a folder.", name=model)


def is_transformer(folder: Path) -> bool:
    config = read_json(folder, CONFIG) if (folder / CONFIG).is_file() else None
    return isinstance(config, dict) and "model_type" in config


def with_weights(folder: Path, model: str | Path | None) -> Path:
    """Older Hub models have only torch's format, which transformers opens with weights_only=True."""
    if folder.parent.name != "snapshots" or Path(str(model)).exists() or any(folder.glob("*.safetensors")):
        return folder
    return download(str(model), ["pytorch_model*.bin"])


def name_of(folder: Path) -> str:
    """The Hub's cache keeps a model in models--OWNER--NAME/snapshots/COMMIT."""
    if folder.parent.name == "snapshots":
        return folder.parent.parent.name.removeprefix("models--").replace("--", "/")
    return folder.name


def public_name(model: str | Path) -> str:
    """A card may be published, so it names no folder above the model's own."""
    return Path(model).name if Path(model).exists() else str(model)


def download(name: str, files: list[str] = _HUB_FILES) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    try:
        return Path(snapshot_download(name, allow_patterns=files, ignore_patterns=["*/*"]))
    except (HfHubHTTPError, HFValidationError):
        raise UserError(
            "{name} is not on disk, and the Hugging Face Hub does not offer it.", name=name
        ) from None
    except OSError:
        raise UserError(
            "{name} is not on disk, and the Hugging Face Hub cannot be reached.", name=name
        ) from None
