"""Step 2: python models/recipes/qa/pretrain.py WORK OUT MINUTES [BATCH_SIZE WIDTH LAYERS]

The network learns from an endless stream of made-up questions, with a few real ones mixed in.
If OUT holds an earlier run's network, it learns on from there.
The default sizes suit a CPU. On a GPU, with a dozen cores to make the questions, try 384 256 3.
"""

from __future__ import annotations

import gc
import os
import sys
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from corpus import Corpus
from exercises import Exercises, Real
from muon import StackedMuon
from prepared import stored_analyzer
from torch.utils.data import DataLoader, IterableDataset
from word_vectors import count_vectors, nearest_words

from nlp.core import checkpoint, runs
from nlp.core.device import choose_device
from nlp.core.trainer import low_precision
from nlp.qa import data
from nlp.qa.model import Sizes, SpanNetwork, span_loss
from nlp.qa.morpheme_reader import write_checkpoint

RATE, LENGTH, REAL_SHARE = 3e-3, 176, 0.006


def real_questions(work: Path) -> list[Real]:
    analyze, passages, found = stored_analyzer(work), {}, []
    for example in data.read([work / "training.json", work / "reworded.json"]).examples:
        if unicodedata.is_normalized("NFC", example.passage + example.question):
            if example.passage not in passages:
                passages[example.passage] = analyze(example.passage)
            told, end = passages[example.passage], example.start + len(example.answers[0])
            if inside := [i for i, m in enumerate(told) if m.end > example.start and m.start < end]:
                found.append((analyze(example.question), told, inside[0], inside[-1]))
    return found


class Batches(IterableDataset):
    """A loader's workers each make their own exercises: it seeds `random` anew in every one."""

    def __init__(self, exercises: Exercises) -> None:
        self.exercises = exercises

    def __iter__(self) -> Iterator[tuple[np.ndarray, ...]]:
        return iter(self.exercises)


def main(
    work: Path, out: Path, minutes: float, batch_size: int = 32, width: int = 128, layers: int = 2
) -> None:
    torch.manual_seed(0)
    gc.disable()
    corpus = Corpus(sorted((work / "corpus").glob("*.xz")))
    vocabulary = corpus.vocabulary
    counts = len(vocabulary.words), len(vocabulary.letters), len(vocabulary.tags)
    network = SpanNetwork(Sizes(*counts, width, layers, heads=width // 32))
    vectors, earlier = network.embedding.words.weight, {"minutes": 0, "exercises": 0}
    if (out / checkpoint.CONFIG).exists():
        earlier = checkpoint.read_config(out, "qa")["training"]
        network.load_state_dict({k: torch.from_numpy(v) for k, v in checkpoint.read_tensors(out).items()})
        torch.manual_seed(earlier["exercises"])  # Or it would see the same exercises again.
    else:
        checkpoint.require_unused(out)
        vectors.data.copy_(count_vectors(corpus, network.sizes.width) * 3)
    synonyms = nearest_words(vectors.data).numpy()
    exercises = Exercises(corpus, real_questions(work), synonyms, batch_size, LENGTH, REAL_SHARE)
    gc.freeze()  # Or every collection would walk the corpus's million strings.
    gc.enable()
    workers = max(1, os.cpu_count() * 2 // 3)
    batches = iter(DataLoader(Batches(exercises), None, num_workers=workers, multiprocessing_context="fork"))

    device = torch.device(choose_device())
    network.to(device)
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    inner = [*network.alignments.parameters(), *network.recurrences.parameters()]
    matrices = [p for p in inner if p.ndim == 2 and min(p.shape) >= 32]
    others = [p for p in network.parameters() if all(p is not m for m in [vectors, *matrices])]
    groups = [{"params": others}, {"params": [vectors], "lr": RATE / 8}]
    adam = torch.optim.AdamW(groups, RATE, weight_decay=0.01, fused=True)
    optimizers = [StackedMuon(matrices, RATE, 0.05), adam]
    peaks = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    scaler, precision = (
        torch.amp.GradScaler("cuda", 1024, enabled=device.type == "cuda"),
        low_precision(device),
    )

    log, losses, started = [], [], time.monotonic()
    for step, batch in enumerate(batches, 1):
        rows, matches, targets = (tensor.to(device) for tensor in batch)
        with torch.autocast(device.type, precision, enabled=precision is not None):
            loss = span_loss(network(rows.long(), matches), matches[..., 0] > 0, targets)
        scaler.scale(loss).backward()
        seconds = time.monotonic() - started
        progress = min(seconds / 60 / minutes, 1)
        for group, peak in peaks:
            group["lr"] = peak * min(step / 50, 0.02 + (1 - progress) / 0.6, 1)
        for optimizer in optimizers:
            scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimizer in optimizers:
            scaler.step(optimizer)
            optimizer.zero_grad()
        scaler.update()
        losses.append(loss.item())
        if progress * 30 >= len(log) + 1:
            log.append({"step": step, "epoch": 1, "seconds": round(seconds), "train_loss": fmean(losses)})
            print(log[-1], flush=True)
            losses.clear()
            training = {
                "minutes": earlier["minutes"] + round(seconds / 60),
                "exercises": earlier["exercises"] + step * batch_size,
                "morphemes": len(corpus.kind),
            }
            with checkpoint.staged(out) as stage:
                write_checkpoint(stage, network, vocabulary, "float16", training=training)
                runs.write_log(stage, log)
            if progress >= 1:
                break


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]), *map(int, sys.argv[4:]))
