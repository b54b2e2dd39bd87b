"""Any sequence classifier that transformers can load, and fine-tuning an encoder into one."""

import logging
import math
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoModelForSequenceClassification

from nlp.classify.budget import Budget
from nlp.classify.calibration import calibrate
from nlp.classify.cleaning import spread
from nlp.classify.predict import About, Classifier
from nlp.classify.settings import Settings
from nlp.core import finetuning, pretrained, sources
from nlp.core.errors import UserError
from nlp.core.schedule import Schedule
from nlp.core.trainer import Batch, Job, Metrics, fit

ENGLISH_BASE = "distilbert/distilbert-base-uncased"
MULTILINGUAL_BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_BATCH_TOKENS = 2_048
_OCCLUSION_TOKENS = 4_000  # About as much reading as one explanation may cost.

Ids = list[int]


class TransformerClassifier(Classifier):
    """A long text is read in windows, whose margins are averaged."""

    attribution = "occlusion"

    def __init__(
        self, folder: Path, about: About, device: str, max_length: int, new_head: bool = False
    ) -> None:
        super().__init__(about)
        head = {"id2label": dict(enumerate(about.classes)), "label2id": None, "problem_type": None}
        self.network, self.tokenizer, trained = pretrained.open_model(
            folder, AutoModelForSequenceClassification, head if new_head else None
        )
        if not (trained or new_head) or self.network.config.problem_type not in (
            None,
            "single_label_classification",
        ):
            raise UserError(
                "{name} has not been trained to choose one class. "
                "Fine-tune it first: malnun classify train --base.",
                name=sources.name_of(folder),
            )
        if self.network.config.pad_token_id is None:  # GPT-2 has none, and finds a text's end by it.
            self.network.config.pad_token_id = self.tokenizer.eos_token_id or 0
        self.network.to(device).eval()
        self.max_length = min(max_length, getattr(self.network.config, "max_position_embeddings", 514) - 2)
        self._backend = pretrained.plain_backend(self.tokenizer)
        self._backend.enable_truncation(self.max_length)

    def save(self, folder: Path) -> dict[str, Any]:
        config = pretrained.save_model(folder, self.network, self.tokenizer)
        return {**config, "method": "transformer", "window": self.max_length}

    def windows(self, cleaned: Sequence[str]) -> list[list[Ids]]:
        encodings, nothing = self._backend.encode_batch(cleaned), [self.network.config.pad_token_id]
        return [[part.ids or nothing for part in (each, *each.overflowing)] for each in encodings]

    def padded(self, windows: Sequence[Ids]) -> dict[str, Tensor]:
        ids = torch.nn.utils.rnn.pad_sequence(
            list(map(torch.tensor, windows)), batch_first=True, padding_value=self.network.config.pad_token_id
        )
        mask = torch.arange(ids.shape[1]) < torch.tensor(list(map(len, windows)))[:, None]
        return {"input_ids": ids, "attention_mask": mask.long()}

    @torch.no_grad()
    def margins(self, cleaned: Sequence[str]) -> np.ndarray:
        texts = self.windows(cleaned)
        waiting = sorted(
            ((ids, row) for row, text in enumerate(texts) for ids in text), key=lambda w: len(w[0])
        )
        sums, sizes = np.zeros((len(texts), len(self.classes))), np.zeros((len(texts), 1))
        while waiting:
            count = _BATCH_TOKENS // len(waiting[-1][0]) + 1
            batch, waiting[-count:] = waiting[-count:], []
            inputs = {
                name: t.to(self.network.device) for name, t in self.padded([w for w, _ in batch]).items()
            }
            for (ids, row), logits in zip(
                batch, self.network(**inputs).logits.float().cpu().numpy(), strict=True
            ):
                sums[row] += len(ids) * logits
                sizes[row] += len(ids)
        return sums / sizes

    def attribute(self, cleaned: str) -> tuple[np.ndarray, np.ndarray]:
        """What is lost when each word is left out. A long text loses several words at a time."""
        words = np.array([match.span() for match in re.finditer(r"\S+", cleaned)], int).reshape(-1, 2)
        affordable = max(4, _OCCLUSION_TOKENS // sum(map(len, self.windows([cleaned])[0])))
        groups = np.array_split(words, min(len(words), affordable)) if len(words) else []
        starts, ends = np.array([(group[0, 0], group[-1, 1]) for group in groups], int).reshape(-1, 2).T
        margins = self.margins(
            [cleaned, *(cleaned[:s] + cleaned[e:] for s, e in zip(starts, ends, strict=True))]
        )
        return margins[0], spread(margins[0] - margins[1:], starts, ends, len(cleaned))


def usual_base(texts: Sequence[str]) -> str:
    letters = [
        letter for text in texts[:: len(texts) // 1000 + 1] for letter in text[:200] if letter.isalpha()
    ]
    return ENGLISH_BASE if sum(map(str.isascii, letters)) > 0.95 * len(letters) else MULTILINGUAL_BASE


def fine_tune(
    classifier: TransformerClassifier,
    training: tuple[list[str], np.ndarray],
    validation: tuple[list[str], np.ndarray],
    out: Path,
    settings: Settings,
    schedule: Schedule,
    budget: Budget,
    write: Callable[[Path, Metrics], None],
) -> None:
    """Each part is cleaned texts and their labels. `write` makes a checkpoint of the classifier."""
    cut = classifier.windows(training[0])
    if long := sum(len(windows) > 1 for windows in cut):
        message = f"Training reads the first {classifier.max_length} tokens of {long:,} longer texts."
        logging.getLogger(__name__).warning(message)
    ids, labels = [windows[0] for windows in cut], torch.from_numpy(training[1])
    batches = finetuning.similar_lengths(np.array(list(map(len, ids))), settings.batch_size, schedule.seed)
    count = len(batches(0))

    def batch(epoch: int, index: int) -> Batch:
        rows = batches(epoch)[index]
        return {**classifier.padded([ids[row] for row in rows]), "labels": labels[rows]}

    def loss(network: Any, batch: Batch) -> Tensor:
        logits = network(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"]).logits
        return F.cross_entropy(logits.float(), batch["labels"])

    def validate(network: Any) -> Metrics:
        margins, truth = classifier.margins(validation[0]), validation[1]
        classifier.about = replace(classifier.about, calibration=calibrate(margins, truth, 1))
        chances = classifier.calibration.probabilities(margins)
        return {
            "loss": float(-np.log(chances[np.arange(len(truth)), truth] + 1e-12).mean()),
            "accuracy": float(np.mean(chances.argmax(axis=1) == truth)),
        }

    def report(record: dict[str, Any]) -> None:
        by_time = record["seconds"] / 60 / (schedule.minutes or math.inf)
        budget.report(max(record["step"] / count / schedule.epochs, by_time))

    job = Job(
        make_model=lambda: classifier.network,
        make_optimizers=lambda network: [finetuning.optimizer(network, settings.learning_rate)],
        batches_per_epoch=count,
        batch=batch,
        loss=loss,
        validate=validate,
        save=lambda network, folder, metrics: write(folder, metrics),
        identity={**asdict(settings), "data": zlib.crc32(repr((ids, labels.tolist())).encode())},
    )
    fit(job, out, schedule, stop=budget.stop, on_record=report)
