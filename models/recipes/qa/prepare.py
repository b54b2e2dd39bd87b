"""Step 1: python models/recipes/qa/prepare.py DATA WORK

DATA holds spacing/train and qa/. WORK gets all that the later steps read.
"""

from __future__ import annotations

import json
import lzma
import random
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

import corpus
from rewording import reword
from sources import read_questions, write_squad

from nlp.qa.morphemes import analyze_all


def main(data: Path, work: Path) -> None:
    (work / "corpus").mkdir(parents=True, exist_ok=True)
    for source in [data / "spacing/train/prose.txt.xz", *sorted(data.glob("spacing/train/wiki-*.txt.xz"))]:
        target = work / "corpus" / source.name.replace(".txt", "")
        if not target.exists():
            corpus.cut(source, target)

    training, held = read_questions(data / "qa")
    rng = random.Random(0)
    reworded = [
        replace(e, id=f"{e.id}+", question=reword(e.question, rng)) for e in rng.sample(training, 3_500)
    ]
    parts = {"training": training, "reworded": reworded, "held": held}
    for name, examples in parts.items():
        write_squad(examples, work / f"{name}.json")
    texts = sorted({text for part in parts.values() for e in part for text in (e.question, e.passage)})
    composed = [unicodedata.normalize("NFC", text) for text in texts]
    analyses = dict(zip(composed, analyze_all(composed), strict=True))
    (work / "morphemes.json.xz").write_bytes(lzma.compress(json.dumps(analyses, ensure_ascii=False).encode()))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
