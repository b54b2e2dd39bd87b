"""Text classification: `classify.load().predict("시간 가는 줄 몰랐다").label`.

Read it in this order: `data`, `cleaning`, `features`, `linear`, `training`, `predict`, `metrics`.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from nlp.classify.settings import METHODS, STEPS, Settings
from nlp.core.schedule import Schedule

if TYPE_CHECKING:
    from nlp.classify.auditing import Audit
    from nlp.classify.data import Dataset
    from nlp.classify.metrics import Scores
    from nlp.classify.predict import Classifier

__all__ = ["METHODS", "STEPS", "Schedule", "Settings", "audit", "evaluate", "load", "train"]


def load(model: str | Path | None = None, device: str = "auto") -> "Classifier":
    """Open the bundled sentiment model, a checkpoint folder or a Hugging Face sequence classifier."""
    from nlp.classify import store
    from nlp.core.device import choose_device

    return store.read(model, choose_device(device))


def train(
    file: str | Path,
    out: str | Path,
    *,
    text: str | None = None,
    label: str | None = None,
    settings: Settings = Settings(),
    schedule: Schedule = Schedule(epochs=2),
) -> "Scores":
    """Train on a table, and return the scores of held-out predictions. `text` and `label` name columns."""
    from nlp.core.runs import check_run_folder

    check_run_folder(Path(out), schedule.resume)
    dataset = _read(file, text, label)

    from nlp.classify.training import train_classifier

    return train_classifier(dataset, Path(out), settings, schedule).scores()


def evaluate(
    file: str | Path,
    model: "str | Path | Classifier | None" = None,
    device: str = "auto",
    *,
    text: str | None = None,
    label: str | None = None,
) -> "Scores":
    """Score a classifier on a labelled table."""
    from nlp.classify.metrics import predict_labelled
    from nlp.classify.predict import Classifier

    dataset = _read(file, text, label)
    return predict_labelled(model if isinstance(model, Classifier) else load(model, device), dataset).scores()


def audit(file: str | Path, *, text: str | None = None, label: str | None = None) -> "Audit":
    """Find identical texts with different labels, near-duplicates and probable wrong labels."""
    from nlp.classify.auditing import audit_labels

    return audit_labels(_read(file, text, label))


def _read(file: str | Path, text: str | None, label: str | None) -> "Dataset":
    from nlp.classify import data
    from nlp.core.tables import read_table

    dataset = data.read(read_table(file), text, label)
    log = logging.getLogger(__name__)
    if not (text and label):
        log.warning(f'The texts are in "{dataset.text_column}" and the labels in "{dataset.label_column}".')
    for warning in dataset.warnings:
        log.warning(warning)
    return dataset
