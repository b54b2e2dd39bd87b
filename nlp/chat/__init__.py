"""A sequence-to-sequence chatbot: `chat.load().reply("오늘 너무 피곤해").text`.

Read it in this order: `data`, `subwords`, `model`, `training`, `search`, `predict`, `metrics`.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from nlp.chat.settings import METHODS, PRESETS, Decoding, Settings, Sizes
from nlp.core.schedule import Schedule, require_positive

if TYPE_CHECKING:
    from nlp.chat.data import Pair, Source
    from nlp.chat.metrics import Scores
    from nlp.chat.predict import Chatbot
    from nlp.core.trainer import Run

__all__ = ["METHODS", "PRESETS", "Decoding", "Schedule", "Settings", "Sizes", "evaluate", "load", "train"]

_MOST_VALIDATION_PAIRS = 3000


def load(model: str | Path | None = None, device: str = "auto") -> "Chatbot":
    """Open the bundled Korean model, the Japanese one (`chat-ja`), a folder or a Hugging Face model."""
    from nlp.chat import store
    from nlp.chat.predict import Chatbot
    from nlp.core.device import choose_device
    from nlp.core.sources import locate

    network, subwords = store.read(locate(model, store.TASK))
    return Chatbot(network.to(choose_device(device)), subwords)


def train(
    source: "Source",
    out: str | Path,
    *,
    sizes: Sizes = PRESETS["default"],
    settings: Settings = Settings(),
    schedule: Schedule = Schedule(epochs=20),
    base: str | Path | None = None,
    validation: "Source | None" = None,
    prompt: str | None = None,
    reply: str | None = None,
) -> "Run":
    """Train on pair tables or dialogues. `prompt` and `reply` name a table's columns.

    A `base` model is trained further, and keeps its sizes and subwords.
    """
    from nlp.chat import data
    from nlp.core.files import display_name
    from nlp.core.runs import check_run_folder
    from nlp.core.sources import locate

    check_run_folder(Path(out), schedule.resume)
    pairs = _read(source, prompt, reply)
    if validation is None:
        count = min(int(len(pairs) * settings.validation_share) + 1, _MOST_VALIDATION_PAIRS)
        pairs, held = data.hold_out(pairs, count, schedule.seed)
    else:
        held = _read(validation, prompt, reply)
    start = locate(base, "chat") if base else None
    files = [source] if isinstance(source, str | Path) else source
    origin = {"files": ", ".join(map(display_name, files)), "base": start and start.name}

    from nlp.chat.training import train_chatbot

    return train_chatbot(pairs, held, Path(out), sizes, settings, schedule, start, origin)


def evaluate(
    source: "Source",
    model: "str | Path | Chatbot | None" = None,
    device: str = "auto",
    *,
    decoding: Decoding = Decoding(),
    sample: int = 500,
    baseline: "Source | None" = None,
    prompt: str | None = None,
    reply: str | None = None,
) -> "Scores":
    """Score the true replies of every pair, and the model's own to `sample` prompts spread over the file.

    With the training files as `baseline`, a TF-IDF nearest-neighbour search in them is scored too.
    """
    from nlp.chat.metrics import score
    from nlp.chat.predict import Chatbot

    require_positive(sample=sample)
    pairs, known = _read(source, prompt, reply), _read(baseline, prompt, reply) if baseline else None
    return score(model if isinstance(model, Chatbot) else load(model, device), pairs, decoding, sample, known)


def _read(source: "Source", prompt: str | None, reply: str | None) -> list["Pair"]:
    from nlp.chat import data

    dataset = data.read(source, prompt, reply)
    for warning in dataset.warnings:
        logging.getLogger(__name__).warning(warning)
    return dataset.pairs
