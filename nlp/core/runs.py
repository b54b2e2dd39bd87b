"""The folder of a training run.

config.json, model.safetensors, ...   the best epoch: the folder itself is a checkpoint
epochs/001, epochs/002, ...           a checkpoint for each epoch
metrics.jsonl                         one record a line, for plotting
latest                                a checkpoint every few minutes, until the run has finished
resume.pt                             weights, optimizers and position, until the run has finished
"""

import json
import shutil
from pathlib import Path
from typing import Any

from nlp.core.checkpoint import PARTIAL, require_unused
from nlp.core.errors import UserError

EPOCHS = "epochs"
LATEST = "latest"
LOG = "metrics.jsonl"
STATE = "resume.pt"

Record = dict[str, Any]


def check_run_folder(out: Path, resume: bool) -> None:
    """Refuse a folder that training would overwrite. Cheap, so call it before reading any data."""
    unfinished = (out / STATE).is_file()
    if resume and not unfinished:
        raise UserError("{folder} holds no unfinished run to resume.", folder=out)
    if unfinished and not resume:
        raise UserError(
            "{folder} holds an unfinished run. Continue it with --resume, or choose a new folder.", folder=out
        )
    if not resume:
        require_unused(out)


def finish(out: Path) -> None:
    """Remove what only an unfinished run needs, and what a kill left half written."""
    for folder in [out / LATEST, *out.rglob(f"{PARTIAL}*")]:
        shutil.rmtree(folder, ignore_errors=True)
    (out / STATE).unlink()


def write_log(folder: Path, records: list[Record]) -> None:
    (folder / LOG).write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def read_log(folder: Path) -> list[Record]:
    """Each record has `step`, `epoch`, `seconds` and `train_loss`; an epoch's last adds `validation`."""
    if not (folder / LOG).is_file():
        return []
    return [json.loads(line) for line in (folder / LOG).read_text(encoding="utf-8").splitlines()]
