"""Fine-tuning, the same for both kinds of reader: windows, their targets, and a job for the trainer."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nlp.core import checkpoint, finetuning
from nlp.core.schedule import Schedule
from nlp.core.trainer import Job, Metrics, Run, fit
from nlp.qa.data import Example, mismatched
from nlp.qa.evaluation import calibrate
from nlp.qa.model import span_loss
from nlp.qa.predict import Reader
from nlp.qa.tokens import LONGEST_ANSWER

_MISMATCHED_EVERY = 10  # One question in ten is also asked of a passage that lacks its answer.


@dataclass(frozen=True)
class Exercise:
    """One window of ids, with the first and last token of the answer if it lies whole inside."""

    question: np.ndarray
    passage: np.ndarray
    target: tuple[int, int] | None


def exercises(reader: Reader, example: Example) -> list[Exercise]:
    """Every window of an example. An answer of more than LONGEST_ANSWER tokens is taught by its start."""
    asked, told, ranges = reader.plan(example.question, example.passage)
    span = (
        None
        if example.start is None
        else told.covering(example.start, example.start + len(example.answers[0]))
    )
    first, last = (span[0], min(span[1], span[0] + LONGEST_ANSWER - 1)) if span else (-1, -1)
    return [
        Exercise(
            asked.ids, told.ids[low:high], (first - low, last - low) if low <= first <= last < high else None
        )
        for low, high in ranges
    ]


def fine_tune(
    reader: Reader,
    training: Sequence[Example],
    validation: Sequence[Example],
    out: Path,
    schedule: Schedule,
    *,
    batch_size: int,
    learning_rate: float,
    origin: Mapping[str, object],
) -> Run:
    """Train `reader.network` in place. `origin` names the base and the files, for the config and the card."""
    negatives = mismatched(training, schedule.seed)[::_MISMATCHED_EVERY]
    in_order = sorted([*training, *negatives], key=lambda example: example.passage)  # Cuts each passage once.
    windows = [exercise for example in in_order for exercise in exercises(reader, example)]
    lengths = np.array([len(window.question) + len(window.passage) for window in windows])
    digest = hashlib.sha256(
        repr([(e.question, e.answers, e.start) for e in training]).encode(errors="replace")
    )
    settings = {
        **origin,
        "questions": len(training),
        "validation_questions": len(validation),
        "windows": len(windows),
        "batch_size": batch_size,
        "learning_rate": learning_rate,
    }

    batches = finetuning.similar_lengths(lengths, batch_size, schedule.seed)

    def batch(epoch: int, index: int) -> dict[str, Tensor]:
        chosen = [windows[number] for number in batches(epoch)[index]]
        inputs = [reader.window(each.question, each.passage) for each in chosen]
        targets = [
            [place + window.passage.start for place in each.target] if each.target else [0, 0]
            for each, window in zip(chosen, inputs, strict=True)
        ]
        return {**reader.batch(inputs), "targets": torch.tensor(targets)}

    def validate(network: Any) -> Metrics:
        reader.device = str(next(network.parameters()).device)
        return calibrate(reader, validation)

    def save(network: Any, folder: Path, metrics: Metrics) -> None:
        training = {**settings, "epochs": schedule.epochs, "minutes": schedule.minutes, "seed": schedule.seed}
        reader.save(folder, training=training, metrics=metrics, calibration=asdict(reader.calibration))
        (folder / checkpoint.CARD).write_text(_card(training, metrics), encoding="utf-8")

    job = Job(
        make_model=lambda: reader.network,
        make_optimizers=lambda network: [finetuning.optimizer(network, learning_rate)],
        batches_per_epoch=len(batches(0)),
        batch=batch,
        loss=lambda network, b: span_loss(reader.span_scores(network, b), b["in_passage"], b["targets"]),
        validate=validate,
        save=save,
        identity={**settings, "data": digest.hexdigest()},
        monitor="f1",
        higher_is_better=True,
    )
    return fit(job, out, schedule)


def _card(training: Mapping[str, object], metrics: Metrics) -> str:
    rows = "\n".join(f"| {name.replace('_', ' ')} | {value} |" for name, value in training.items())
    return f"""---
pipeline_tag: question-answering
---
# An extractive reader fine-tuned with `malnun qa train`

| setting | value |
|---|---|
{rows}

Held out: exact match {metrics["exact_match"]:.1f}, F1 {metrics["f1"]:.1f}, by KorQuAD's rules.
The same questions chose the epoch, so expect a little less on new ones.

It can only point at a span of the passage: it does not count, compare or answer yes or no.
The licences of the base model and of the training files apply.
"""
