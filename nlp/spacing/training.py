"""Training a spacer, described as a job for the shared trainer."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from nlp.core.checkpoint import tensors_of
from nlp.core.device import choose_device
from nlp.core.errors import UserError
from nlp.core.files import display_name
from nlp.core.schedule import Schedule
from nlp.core.trainer import Batch, Job, Metrics, Run, fit
from nlp.spacing import store
from nlp.spacing.data import cut_windows, load_corpus, make_batch
from nlp.spacing.features import Features, Vocabulary
from nlp.spacing.model import NGRAM_NOISE, Network
from nlp.spacing.settings import Settings
from nlp.spacing.sizes import Sizes

_LEAST_BATCHES = 50
_MOST_VALIDATION_WINDOWS = 4096

_CARD = """# Korean word spacing

A character BiLSTM for malnun: `malnun spacing apply --model THIS_FOLDER`.

- Data: {files} ({characters:,} characters). Its credit and licence apply to this model.
{base}\
- Made by `malnun spacing train` with the sizes and settings in `config.json`.
- On held-out lines with no space typed, it decides {accuracy:.2%} of the gaps correctly.
- It learns its data's spacing habits, mistakes included, and is weaker on other kinds of text.
"""


def train_spacer(
    files: Sequence[str | Path],
    out: Path,
    sizes: Sizes,
    settings: Settings,
    schedule: Schedule,
    teacher: store.Checkpoint | None,
    base: store.Checkpoint | None,
) -> Run:
    if base and teacher and base.vocabulary.characters != teacher.vocabulary.characters:
        raise UserError("The base and the teacher must know the same characters.")
    if base:
        # Adagrad's first steps are its largest, and would wipe out what the tables have learned.
        sizes, settings = base.sizes, replace(settings, table_learning_rate=settings.table_learning_rate / 4)
    device = choose_device(schedule.device)
    corpus = load_corpus(files, settings.validation_share)
    vocabulary = known.vocabulary if (known := base or teacher) else Vocabulary.from_counts(corpus.counts)
    teacher_network = teacher.network() if teacher else None
    windows = _Windows(corpus.training, vocabulary, settings, schedule.seed)
    training = {
        "files": [display_name(file) for file in files],
        "characters": len(corpus.training),
        "base": base and base.training,
        "teacher": teacher and asdict(teacher.sizes),
        **asdict(settings),
        **{name: getattr(schedule, name) for name in ("epochs", "minutes", "seed")},
    }

    def make_network() -> Network:
        network = Network(len(vocabulary), sizes, settings.dropout, sparse=device == "cpu")
        if base:
            network.load_state_dict(base.network().state_dict())
        return network

    def loss(network: Network, batch: Batch) -> Tensor:
        target = batch["spaces"].float()
        if teacher_network is not None:
            with torch.no_grad():
                opinion = teacher_network.to(target.device)(batch).float().sigmoid()
            target = target.lerp(opinion, settings.teacher_share)
        return _summed_loss(network(batch), target, batch["scored"]) / batch["scored"].sum().clamp(min=1)

    def save(network: Network, folder: Path, metrics: Metrics) -> None:
        card = _CARD.format(
            files=", ".join(dict.fromkeys(map(display_name, files))),
            characters=len(corpus.training),
            base=f"- It started from `{base.path.name}`, whose data's licences apply too.\n" if base else "",
            accuracy=metrics["accuracy"],
        )
        saved = store.Checkpoint(folder, sizes, vocabulary, tensors_of(network), training, metrics)
        store.write(saved, folder, card)

    job = Job(
        make_model=make_network,
        make_optimizers=lambda network: _optimizers(network, settings),
        batches_per_epoch=windows.batches,
        batch=windows.batch,
        loss=loss,
        validate=lambda network: _validate(network, corpus.validation, vocabulary, settings.max_length),
        save=save,
        identity={
            "data": corpus.checksum,
            "teacher": training["teacher"],
            **asdict(sizes),
            **asdict(settings),
        },
    )
    return fit(job, out, schedule)


@dataclass(eq=False)
class _Windows:
    """Each epoch cuts the corpus at new places and deals the windows in a new order."""

    stream: np.ndarray
    vocabulary: Vocabulary
    settings: Settings
    seed: int

    def __post_init__(self) -> None:
        self.count = math.ceil(len(self.stream) / self.settings.max_length)
        self.size = max(1, min(self.settings.batch_size, self.count // _LEAST_BATCHES))
        self.batches = math.ceil(self.count / self.size)
        self.starts = lru_cache(1)(self._starts)

    def batch(self, epoch: int, index: int) -> Batch:
        starts = self.starts(epoch).take(range(index * self.size, (index + 1) * self.size), mode="wrap")
        windows = cut_windows(self.stream, starts, self.settings.max_length)
        return _tensors(
            make_batch(windows, self.vocabulary, np.random.default_rng([self.seed, epoch, index]))
        )

    def _starts(self, epoch: int) -> np.ndarray:
        rng = np.random.default_rng([self.seed, epoch])
        return rng.permutation(self.count) * self.settings.max_length + rng.integers(self.settings.max_length)


def _optimizers(network: Network, settings: Settings) -> list[torch.optim.Optimizer]:
    tables = [
        network.get_parameter(f"tables.{name}.weight") for name in NGRAM_NOISE if name in network.shapes
    ]
    rest = [weight for weight in network.parameters() if all(weight is not table for table in tables)]
    adam = torch.optim.AdamW(rest, settings.learning_rate, betas=(0.9, 0.98), weight_decay=0.02)
    return [adam, torch.optim.Adagrad(tables, settings.table_learning_rate)] if tables else [adam]


def _validate(network: Network, stream: np.ndarray, vocabulary: Vocabulary, length: int) -> Metrics:
    """Loss and accuracy with no space typed, on windows spread evenly over the held-out lines."""
    device = next(network.parameters()).device
    starts = np.arange(0, len(stream), max(length, len(stream) // _MOST_VALIDATION_WINDOWS))
    loss = right = count = 0.0
    for some in np.array_split(starts, math.ceil(len(starts) / 256)):
        batch = _tensors(make_batch(cut_windows(stream, some, length), vocabulary, None), device)
        logits = network(batch)
        loss += _summed_loss(logits, batch["spaces"].float(), batch["scored"]).item()
        right += (((logits > 0) == batch["spaces"]) & batch["scored"]).sum().item()
        count += batch["scored"].sum().item()
    return {"loss": loss / max(count, 1), "accuracy": right / max(count, 1)}


def _summed_loss(logits: Tensor, target: Tensor, scored: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits.float(), target, scored.float(), reduction="sum")


def _tensors(batch: Features, device: torch.device | None = None) -> Batch:
    return {name: torch.as_tensor(array, device=device) for name, array in batch.items()}
