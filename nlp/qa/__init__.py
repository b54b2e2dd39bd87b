"""Extractive question answering: `qa.load().ask(question, passage).best.text`."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nlp.core.errors import UserError
from nlp.core.schedule import Schedule, require_positive
from nlp.qa import data

if TYPE_CHECKING:
    from nlp.core.trainer import Run
    from nlp.qa.evaluation import Evaluation, Outcome
    from nlp.qa.predict import Reader

MOST_ACCURATE = "monologg/koelectra-base-v3-finetuned-korquad"

Progress = Callable[[Iterator["Outcome"], int], Iterable["Outcome"]]


def load(model: str | Path | None = None, device: str = "auto") -> Reader:
    """The bundled reader, or one from a folder or the Hugging Face Hub."""
    return _open(model, device, to_train=False)


def evaluate(
    source: data.Source,
    model: Reader | str | Path | None = None,
    device: str = "auto",
    *,
    sample: int | None = None,
    progress: Progress = lambda outcomes, total: outcomes,
) -> Evaluation:
    """KorQuAD's exact match and F1 on a SQuAD-format file, or on `sample` questions spread evenly over it."""
    from nlp.qa.evaluation import answer_all, summarize
    from nlp.qa.predict import Reader

    require_positive(sample=sample)
    dataset = data.read(source)
    examples = data.spread([example for example in dataset.examples if example.answers], sample)
    reader = model if isinstance(model, Reader) else load(model, device)
    return summarize(progress(answer_all(reader, examples), len(examples)), dataset.warnings())


def train(
    source: data.Source,
    out: str | Path,
    *,
    base: str | Path | None = None,
    validation: data.Source | None = None,
    batch_size: int = 16,
    learning_rate: float | None = None,
    schedule: Schedule = Schedule(epochs=3),
) -> Run:
    """Fine-tune the bundled reader, or any `base` that transformers can load, on SQuAD-format files.

    Without `validation`, a tenth of the questions (at most about 500) is held out, by article.
    Faulty questions are counted in warnings on this module's logger.
    """
    from nlp.core.runs import check_run_folder
    from nlp.core.sources import public_name

    require_positive(batch_size=batch_size, learning_rate=learning_rate)
    check_run_folder(Path(out), schedule.resume)
    training = _trainable(source)
    if validation is None:
        training, held = data.hold_out(training, min(len(training) // 10 + 1, 500), schedule.seed)
    else:
        held = _trainable(validation)
    if not training or all(example.unanswerable for example in held):
        raise UserError(
            "Training needs at least two different questions whose answers are in their passages."
        )

    import torch

    from nlp.qa.training import fine_tune

    torch.manual_seed(schedule.seed)  # For a new span head.
    reader = _open(base, schedule.device, to_train=True)
    return fine_tune(
        reader,
        training,
        held,
        Path(out),
        schedule,
        batch_size=batch_size,
        learning_rate=learning_rate or reader.learning_rate,
        origin={"base": public_name(base or "qa"), "files": _file_names(source)},
    )


def _open(model: str | Path | None, device: str, to_train: bool) -> Reader:
    from nlp.core import sources
    from nlp.core.device import choose_device

    device = choose_device(device)
    folder = sources.locate(model, "qa")
    if not sources.is_transformer(folder):
        from nlp.qa.morpheme_reader import MorphemeReader

        return MorphemeReader(folder, device, fast=not to_train)

    from nlp.qa.transformer_reader import TransformerReader

    return TransformerReader(sources.with_weights(folder, model), device, new_head=to_train)


def _trainable(source: data.Source) -> list[data.Example]:
    dataset = data.read(source)
    for warning in dataset.warnings():
        logging.getLogger(__name__).warning(warning)
    return [example for example in dataset.examples if example.trainable]


def _file_names(source: data.Source) -> str:
    paths = source if isinstance(source, Sequence) and not isinstance(source, str) else [source]
    return ", ".join(Path(path).name for path in paths if not isinstance(path, data.Dataset))
