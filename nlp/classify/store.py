"""Classifier checkpoints on disk."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from nlp.classify.calibration import Calibration
from nlp.classify.predict import About, Classifier
from nlp.classify.settings import in_order
from nlp.core import checkpoint, sources
from nlp.core.errors import UserError

TASK = "classify"

_HUB_WINDOW = 512
_CARD = """# A text classifier

Made by `malnun classify train --method {method}` with the settings in `config.json`.
Use it with `malnun classify predict FILE --model THIS_FOLDER`.

- Data: {file} ({rows:,} rows, {classes:,} classes). Its credit and licence apply to this model.
- Accuracy on held-out rows: {accuracy:.1%}.
- It learns its data's habits, wrong labels included, and always picks one of its classes.
"""


def write(
    folder: Path, classifier: Classifier, training: Mapping[str, Any], metrics: Mapping[str, float]
) -> None:
    own = classifier.save(folder)
    sections = {**own, **asdict(classifier.about), "training": training, "metrics": metrics}
    checkpoint.write_config(folder, TASK, **sections)
    card = _CARD.format(**training, classes=len(classifier.classes), accuracy=metrics["accuracy"])
    (folder / checkpoint.CARD).write_text(card, encoding="utf-8")


def read(model: str | Path | None, device: str) -> Classifier:
    folder = sources.locate(model, TASK)
    if transformer := sources.is_transformer(folder):
        folder = sources.with_weights(folder, model)
    if transformer and "task" not in checkpoint.read_json(folder, checkpoint.CONFIG):
        config = _from_the_hub(folder)
    else:
        config = checkpoint.read_config(folder, TASK)
    about = _about(folder, config)
    match config:
        case {"method": "linear"}:
            from nlp.classify.linear import LinearClassifier

            return LinearClassifier.read(folder, about)
        case {"method": "lightgbm"}:
            from nlp.classify.boosted import BoostedClassifier

            return BoostedClassifier.read(folder, about, config.get("trees_checksum"))
        case {"method": "transformer", "window": int(window)} if window >= 8:
            from nlp.classify.transformer import TransformerClassifier

            classifier = TransformerClassifier(folder, about, device, window)
            if classifier.network.config.num_labels == len(about.classes):
                return classifier
    raise checkpoint.damaged(folder, checkpoint.CONFIG)


def _from_the_hub(folder: Path) -> dict[str, Any]:
    # transformers leaves the names out when they are its own two defaults.
    names = checkpoint.read_json(folder, checkpoint.CONFIG).get("id2label", {"0": "LABEL_0", "1": "LABEL_1"})
    classes = [names.get(str(number)) for number in range(len(names))] if isinstance(names, dict) else []
    if len(classes) == 1:
        raise UserError("{name} gives a number, and does not choose a class.", name=sources.name_of(folder))
    return {"method": "transformer", "window": _HUB_WINDOW, "classes": classes, "cleaning": []}


def _about(folder: Path, config: dict[str, Any]) -> About:
    try:
        given = {each.name: config[each.name] for each in fields(About) if each.name in config}
        calibration = Calibration(**given["calibration"]) if given.get("calibration") else None
        about = About(**{**given, "cleaning": in_order(given["cleaning"]), "calibration": calibration})
        words = [*about.classes, about.text_column, about.label_column, *about.names.values()]
        sound = (
            all(isinstance(word, str) for word in words) and len(set(about.classes)) == len(about.classes) > 1
        )
        if calibration:
            sound &= np.isfinite(calibration.scores(np.zeros(len(about.classes)))).all()
    except (KeyError, TypeError, ValueError, AttributeError, UserError):
        sound = False
    if not sound:
        raise checkpoint.damaged(folder, checkpoint.CONFIG)
    return about
