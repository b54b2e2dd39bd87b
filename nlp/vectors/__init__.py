"""Word vectors: train skip-gram, CBOW or GloVe, then ask what they learned.

>>> from nlp import vectors
>>> vectors.load().similar("맛있어요").query
['맛있다']
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nlp.vectors.metrics import AnalogyReport, SimilarityReport
    from nlp.vectors.predict import WordVectors
    from nlp.vectors.training import Control

Files = str | Path | Sequence[str | Path]


def load(model: str | Path | None = None, device: str = "auto") -> WordVectors:
    """A checkpoint, or a word2vec or GloVe file. A query is one matrix product, and runs on the CPU."""
    from nlp.core.sources import locate
    from nlp.vectors import formats, storage

    path = locate(model, storage.TASK)
    return formats.read(path) if path.is_file() else storage.read(path)


def train(
    files: Files = (),
    out: str | Path | None = None,
    *,
    lines: Iterable[str] = (),
    column: str | None = None,
    device: str = "auto",
    spacer: Callable[[str], str] | None = None,
    exclude: Callable[[str], bool] | None = None,
    control: Control | None = None,
    keep_epochs: bool = False,
    **options: object,
) -> WordVectors:
    """Train on files or on `lines`: sentences, or wevi's pairs. With `out`, also write a checkpoint there.

    `options` are the fields of `Settings`. `spacer` rewrites the text before it is tokenized, and `exclude`
    picks words to keep out of the vocabulary.
    """
    from dataclasses import replace
    from itertools import chain

    from nlp.core import runs
    from nlp.vectors.settings import Settings
    from nlp.vectors.sources import read_files
    from nlp.vectors.storage import save
    from nlp.vectors.training import Control, learn

    settings, control = Settings.choose(**options), control or Control()
    if out is not None:
        runs.check_run_folder(Path(out), resume=False)
        if keep_epochs:
            epochs = Path(out, runs.EPOCHS)
            control = replace(control, on_epoch=lambda epoch, model: save(model, epochs / f"{epoch:03}"))
    text = chain(read_files(_listed(files), column), lines.splitlines() if isinstance(lines, str) else lines)
    model = learn(text, settings, device, control, spacer, exclude)
    if out is not None:
        save(model, Path(out))
    return model


def evaluate(
    file: str | Path, model: WordVectors | str | Path | None = None, device: str = "auto"
) -> SimilarityReport | AnalogyReport:
    """Score on rated pairs or on analogies, whichever the file holds. The report keeps every example."""
    from nlp.vectors import metrics

    pairs, analogies = metrics.read_test(file)
    if model is None or isinstance(model, str | Path):
        model = load(model, device)
    return metrics.score_similarity(model, pairs) if pairs else metrics.score_analogies(model, analogies)


def export(model: WordVectors, path: str | Path, format: str | None = None) -> None:
    """`format` is word2vec (text, the default), binary, glove or projector."""
    from nlp.vectors import formats

    formats.export(model, path, format)


def _listed(files: Files) -> Sequence[str | Path]:
    return [files] if isinstance(files, str | Path) else files
