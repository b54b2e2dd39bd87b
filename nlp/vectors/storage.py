"""Word vectors as a checkpoint folder."""

from collections.abc import Mapping
from pathlib import Path

from nlp.core import checkpoint, runs
from nlp.core.tokenizers import TOKENIZERS
from nlp.vectors.predict import WordVectors

TASK = "vectors"
VOCABULARY = "vocabulary.json"


def save(
    model: WordVectors,
    folder: Path,
    precision: checkpoint.Precision = "float32",
    metrics: Mapping[str, object] | None = None,
    card: str | None = None,
) -> None:
    words, dim = model.vectors.shape
    counts = {} if model.counts is None else {"counts": model.counts}
    losses = {"train_loss": model.log[-1]["train_loss"]} if model.log else {}
    with checkpoint.staged(folder) as stage:
        checkpoint.write_tensors(stage, {"vectors": model.vectors, **counts}, precision)
        checkpoint.write_json(stage / VOCABULARY, model.words)
        runs.write_log(stage, model.log)
        (stage / checkpoint.CARD).write_text(card or _card(model), encoding="utf-8")
        sizes, scores = {"words": words, "dim": dim}, {**losses, **(metrics or {})}
        checkpoint.write_config(stage, TASK, sizes=sizes, training=model.training, metrics=scores)


def read(folder: Path) -> WordVectors:
    config = checkpoint.read_config(folder, TASK)
    words, training = checkpoint.read_json(folder, VOCABULARY), config.get("training", {})
    if not isinstance(words, list) or set(map(type, words)) != {str} or len(set(words)) < len(words):
        raise checkpoint.damaged(folder, VOCABULARY)
    if not isinstance(training, dict) or training.get("tokenizer", "okt") not in TOKENIZERS:
        raise checkpoint.damaged(folder, checkpoint.CONFIG)
    tensors = checkpoint.read_tensors(folder)
    vectors, counts = tensors.get("vectors"), tensors.get("counts")
    if vectors is None or vectors.ndim != 2 or vectors.dtype.kind != "f" or not vectors.size:
        raise checkpoint.damaged(folder, checkpoint.WEIGHTS)
    sizes = {"words": len(words), "dim": vectors.shape[1]}
    miscounted = counts is not None and counts.shape != (len(words),)
    if len(vectors) != len(words) or config.get("sizes") != sizes or miscounted:
        raise checkpoint.mismatched(folder)
    try:
        return WordVectors(words, vectors, counts, training, runs.read_log(folder))
    except ValueError:
        raise checkpoint.damaged(folder, runs.LOG) from None


def _card(model: WordVectors) -> str:
    words, dim = model.vectors.shape
    settings = "".join(f"| {name} | {value} |\n" for name, value in model.training.items())
    return (
        f"# Word vectors\n\n{words:,} words in {dim} dimensions, made with `malnun vectors train`.\n\n"
        f"| setting | value |\n|---|---|\n{settings}\n"
        "Score them with `malnun vectors eval`. They carry the associations of the text that they learned "
        "from, prejudices included. Before sharing them, add that text's source and licence here.\n"
    )
