"""Step 2: python models/recipes/qa/pretrain.py WORK OUT MINUTES [START]

A small network over fixed word vectors learns from made-up questions, with real ones mixed in.
START is an earlier result to carry on from, with longer passages.
"""

from __future__ import annotations

import gc
import random
import sys
import time
import unicodedata
from pathlib import Path

import torch
from corpus import Corpus
from exercises import Exercises, Real
from muon import StackedMuon
from prepared import stored_analyzer
from word_vectors import count_vectors, nearest_words

from nlp.core import checkpoint, runs
from nlp.qa import data
from nlp.qa.model import Sizes, SpanNetwork, span_loss
from nlp.qa.morpheme_reader import write_checkpoint

RATE = 3e-3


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


def main(work: Path, out: Path, minutes: float, start: Path | None = None) -> None:
    checkpoint.require_unused(out)
    torch.manual_seed(int(bool(start)))
    random.seed(int(bool(start)))
    gc.disable()
    corpus = Corpus(sorted((work / "corpus").glob("*.xz")))
    vocabulary = corpus.vocabulary
    counts = len(vocabulary.words), len(vocabulary.letters), len(vocabulary.tags)
    network = SpanNetwork(Sizes(*counts))
    vectors = network.embedding.words.requires_grad_(False).weight
    if start:
        network.load_state_dict({k: torch.from_numpy(t) for k, t in checkpoint.read_tensors(start).items()})
    else:
        vectors.copy_(count_vectors(corpus, network.sizes.width) * 3)
    synonyms = nearest_words(vectors).numpy()
    length, real_share = (176, 0.03) if start else (144, 0.06)
    exercises = Exercises(corpus, real_questions(work), synonyms, 32, length, real_share)
    gc.freeze()  # Or every collection would walk the corpus's million strings.
    gc.enable()
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    inner = [*network.alignments.parameters(), *network.recurrences.parameters()]
    matrices = [p for p in inner if p.ndim == 2 and min(p.shape) >= 32]
    others = [p for p in network.parameters() if p.requires_grad and all(p is not m for m in matrices)]
    optimizers = [
        StackedMuon(matrices, RATE, 0.05),
        torch.optim.AdamW(others, RATE, weight_decay=0.01, fused=True),
    ]

    log, losses, started = [], [], time.monotonic()
    for step, batch in enumerate(exercises, 1):
        rows, matches, targets = map(torch.from_numpy, batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = span_loss(network(rows.long(), matches), matches[..., 0] > 0, targets)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(matrices + others, 1.0)
        seconds = time.monotonic() - started
        progress = min(seconds / 60 / minutes, 1)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = RATE * min(step / 50, 0.05 + (1 - progress) / 0.6, 1)
            optimizer.step()
            optimizer.zero_grad()
        losses.append(loss.item())
        if progress * 60 >= len(log) + 1:
            log.append(
                {
                    "step": step,
                    "epoch": 1,
                    "seconds": round(seconds, 1),
                    "train_loss": sum(losses) / len(losses),
                }
            )
            print(log[-1], f"{time.process_time():.0f} s of CPU", flush=True)
            losses.clear()
            with checkpoint.staged(out) as stage:
                training = {
                    "minutes": minutes,
                    "steps": step,
                    "batch_size": 32,
                    "corpus_morphemes": len(corpus.kind),
                }
                write_checkpoint(stage, network, vocabulary, "float16", training=training)
                runs.write_log(stage, log)
            if progress >= 1:
                break


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]), *map(Path, sys.argv[4:]))
