"""Korean word spacing.

Read it in this order: `gaps`, `rules`, `features`, `data`, `model`, `training`, `predict`, `metrics`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nlp.core.schedule import Schedule
from nlp.spacing.settings import Settings
from nlp.spacing.sizes import PRESETS, Sizes

if TYPE_CHECKING:
    from nlp.core.trainer import Run
    from nlp.spacing.metrics import Scores
    from nlp.spacing.predict import Spacer

__all__ = ["PRESETS", "Schedule", "Settings", "Sizes", "evaluate", "load", "train"]


def load(model: str | Path | None = None, device: str = "auto") -> "Spacer":
    """Open the bundled spacer, a checkpoint folder, a tutorial `.pth` file or a Hugging Face model."""
    from nlp.core.device import choose_device
    from nlp.core.sources import locate
    from nlp.spacing import store
    from nlp.spacing.predict import Spacer

    return Spacer(store.read(locate(model, store.TASK)), choose_device(device))


def train(
    files: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    sizes: Sizes = PRESETS["default"],
    settings: Settings = Settings(),
    schedule: Schedule = Schedule(),
    teacher: str | Path | None = None,
    base: str | Path | None = None,
) -> "Run":
    """Train on correctly spaced text. `out` becomes a checkpoint that `load` opens.

    A `teacher` is another spacer whose probabilities are learned beside the text's own spaces.
    A `base` is a spacer to train further. It keeps its sizes and its characters.
    """
    from nlp.core.runs import check_run_folder
    from nlp.core.sources import locate
    from nlp.spacing import store

    check_run_folder(Path(out), schedule.resume)  # Before the seconds that torch takes to import.
    from nlp.spacing.training import train_spacer

    paths = [files] if isinstance(files, str | Path) else files
    taught_by, start = (store.read(locate(each, store.TASK)) if each else None for each in (teacher, base))
    return train_spacer(paths, Path(out), sizes, settings, schedule, taught_by, start)


def evaluate(
    file: str | Path,
    model: "str | Path | Spacer | None" = None,
    device: str = "auto",
    *,
    threshold: float = 0.5,
) -> "Scores":
    """Score a spacer on a file of correctly spaced text, with every space removed first."""
    from nlp.spacing.corpus import read_sentences
    from nlp.spacing.metrics import evaluate_lines
    from nlp.spacing.predict import Spacer

    lines = read_sentences(file)
    return evaluate_lines(model if isinstance(model, Spacer) else load(model, device), lines, threshold)
