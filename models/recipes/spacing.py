"""Make the bundled spacer:  python -m models.recipes.spacing DATA WORK [STEP...]

DATA holds spacing/train/ and reviews/train.tsv.xz. The result is the last epoch in WORK/final.

first     A first model learns from the edited text.
reviews   It picks out the film reviews whose spacing it would not change: casual text, spaced with care.
wide      It goes on learning from both.
narrow    Its least useful units are cut out, which leaves 54% of the arithmetic.
final     It goes on learning.
"""

import sys
from itertools import islice
from pathlib import Path

from models.recipes.spacing_pruning import pruned
from nlp import spacing
from nlp.core import checkpoint
from nlp.core.files import read_lines
from nlp.spacing import Schedule, Settings, Sizes, store
from nlp.spacing.metrics import score


def edited_text(data: Path) -> list[Path]:
    """Wikipedia is 95% of the text, so the other two kinds are read three times."""
    folder = data / "spacing" / "train"
    return sorted(folder.glob("wiki-*.txt.xz")) + 3 * [folder / "prose.txt.xz", folder / "everyday.txt.xz"]


def first(data: Path, work: Path) -> None:
    settings = Settings(table_learning_rate=0.1, dropout=0.05)
    sizes, schedule = Sizes(mix=192, hidden=96, head=128), Schedule(2, minutes=16)
    spacing.train(edited_text(data), work / "first", sizes=sizes, settings=settings, schedule=schedule)


def reviews(data: Path, work: Path) -> None:
    typed = [row.split("\t")[1] for row in read_lines(data / "reviews" / "train.tsv.xz")][1:]
    spacer, text = spacing.load(work / "first"), "\n".join(typed)
    fixed = spacer.apply(text).text.split("\n")
    # `fix` trusts a careful writer, so a second look, blind to the typed spaces, finds the likes of 할수.
    blind = spacer.apply(text, "redo", threshold=0.8).text.split("\n")
    careful = [
        review
        for review, ours, sure in zip(typed, fixed, blind, strict=True)
        if " " in review and review == ours and score(review, sure).false_spaces == 0
    ]
    (work / "reviews.txt").write_text("\n".join(careful), encoding="utf-8")


def wide(data: Path, work: Path) -> None:
    settings = Settings(batch_size=128, learning_rate=0.0035, dropout=0.02)
    _continue(data, work, "first", "wide", settings, Schedule(epochs=4, minutes=70, seed=1))


def narrow(data: Path, work: Path) -> None:
    sample = "\n".join(islice(read_lines(edited_text(data)[0]), 0, 20_000, 100))
    with checkpoint.staged(work / "narrow") as stage:
        store.write(pruned(spacing.load(work / "wide"), sample, mix=160, hidden=64, head=48), stage, "")


def final(data: Path, work: Path) -> None:
    settings = Settings(batch_size=192, learning_rate=0.003, dropout=0.0)
    _continue(data, work, "narrow", "final", settings, Schedule(epochs=6, minutes=112, seed=2))


def _continue(data: Path, work: Path, base: str, out: str, settings: Settings, schedule: Schedule) -> None:
    files = [*edited_text(data), work / "reviews.txt"]
    spacing.train(files, work / out, base=work / base, settings=settings, schedule=schedule)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (first, reviews, wide, narrow, final)}
    for name in sys.argv[3:] or steps:
        steps[name](Path(sys.argv[1]), Path(sys.argv[2]))
