"""Make the bundled chat models:  python -m models.recipes.chat DATA WORK [STEP...]

DATA holds chat/ and spacing/train/everyday.txt.xz. The results are WORK/korean and WORK/japanese.
`prepare` also writes WORK/korean-test.csv, the pairs that the Korean model is scored on.
"""

import csv
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from nlp import chat
from nlp.chat import Schedule, Settings, Sizes, data
from nlp.core import runs
from nlp.core.duplicates import near_groups
from nlp.core.files import read_lines

SIZES = Sizes(embedding=128, hidden=256)  # In the time that two cores allow, small learns most.


def split_korean(folder: Path) -> dict[str, list[data.Pair]]:
    """Pairs with nearly the same question or nearly the same answer stay on one side."""
    rest, test = data.hold_out(data.read(folder / "chat" / "korean-pairs.csv").pairs, 600, seed=1)
    train, validation = data.hold_out(rest, 600, seed=2)
    return {"train": train, "validation": validation, "test": test}


def write_pairs(path: Path, pairs: Iterable[tuple[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("Q", "A"), *pairs])


def made_up_pairs(sentences: list[str], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Eleven thousand pairs cannot teach Korean. These teach it, and which words belong together."""
    by_stem = defaultdict(list)
    for sentence in sentences:
        for word in sentence.split():
            by_stem[word[:2]].append(sentence)
    for sentence in sentences:
        words = sentence.split()
        if len(words) > 3:  # One half calls up the other.
            cut = rng.randint(2, len(words) - 2)
            halves = " ".join(words[:cut]), " ".join(words[cut:])
            yield from (halves, halves[::-1])
        for word in rng.sample(words, min(len(words), 4)):  # Another sentence about the same thing.
            others = by_stem[word[:2]]
            if len(word) > 1 and 1 < len(others) < 600 and (other := rng.choice(others)) != sentence:
                yield other, sentence


def prepare(folder: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    parts = split_korean(folder)
    for name, pairs in parts.items():
        write_pairs(work / f"korean-{name}.csv", ((pair.prompt, pair.reply) for pair in pairs))
    # The everyday text contains these pairs, so whatever resembles a held-out turn is left out of it.
    held = [turn for pair in parts["validation"] + parts["test"] for turn in (pair.prompt, pair.reply)]
    lines = [line for line in read_lines(folder / "spacing" / "train" / "everyday.txt.xz") if len(line) < 70]
    groups = near_groups(held + lines, likeness=0.6)
    sentences = [lines[i] for i in np.flatnonzero(~np.isin(groups[len(held) :], groups[: len(held)]))]
    real = [(pair.prompt, pair.reply) for pair in parts["train"]]
    made_up = made_up_pairs(sentences, random.Random(0))
    write_pairs(work / "korean-made-up.csv", [*made_up, *(pair[::-1] for pair in real)])


def korean_start(folder: Path, work: Path) -> None:
    chat.train(
        work / "korean-made-up.csv",
        work / "korean-start",
        sizes=SIZES,
        settings=Settings(subwords=4000, batch_size=128, learning_rate=0.004, dropout=0.05),
        schedule=Schedule(epochs=3, minutes=28),
        validation=work / "korean-validation.csv",
    )


def korean(folder: Path, work: Path) -> None:
    chat.train(
        work / "korean-train.csv",
        work / "korean",
        base=max((work / "korean-start" / "epochs").iterdir()),
        settings=Settings(batch_size=48, learning_rate=0.002, dropout=0.2, rivals=4),
        schedule=Schedule(epochs=4),
        validation=work / "korean-validation.csv",
    )


def japanese_start(folder: Path, work: Path) -> None:
    chat.train(
        folder / "chat" / "japanese-train.jsonl.xz",
        work / "japanese-start",
        sizes=SIZES,
        settings=Settings(subwords=4000, learning_rate=0.004, dropout=0),
        schedule=Schedule(epochs=3, minutes=42),
    )


def japanese(folder: Path, work: Path) -> None:
    chat.train(
        folder / "chat" / "japanese-train.jsonl.xz",
        work / "japanese",
        base=work / "japanese-start",
        settings=Settings(batch_size=48, learning_rate=0.001, dropout=0, rivals=3),
        schedule=Schedule(epochs=1, minutes=16),
    )


def join_logs(folder: Path, work: Path) -> None:
    """Each result's training curves then start at its first stage."""
    for stages in (["korean-start", "korean"], ["japanese-start", "japanese"]):
        joined: list[runs.Record] = []
        for stage in stages:
            before = joined[-1] if joined else {}
            for record in runs.read_log(work / stage):
                joined.append(
                    record | {n: record[n] + before.get(n, 0) for n in ("step", "epoch", "seconds")}
                )
        runs.write_log(work / stages[-1], joined)


if __name__ == "__main__":
    steps = {
        step.__name__: step for step in (prepare, korean_start, korean, japanese_start, japanese, join_logs)
    }
    for name in sys.argv[3:] or steps:
        steps[name](*map(Path, sys.argv[1:3]))
