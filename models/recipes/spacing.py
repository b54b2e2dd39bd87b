"""Make the bundled spacer:  python -m models.recipes.spacing DATA WORK

DATA holds spacing/train/ and reviews/train.tsv.xz. The result is WORK/final.

1. A first model learns from the edited text.
2. It picks out the film reviews whose spacing it would not change: casual text, spaced with care.
3. The final model learns from both.
"""

import sys
from pathlib import Path

from nlp import spacing
from nlp.core.files import read_lines
from nlp.spacing import Schedule, Settings
from nlp.spacing.metrics import score


def edited_text(data: Path) -> list[Path]:
    """Wikipedia is 95% of the text, so the other two kinds are read three times."""
    folder = data / "spacing" / "train"
    return sorted(folder.glob("wiki-*.txt.xz")) + 3 * [folder / "prose.txt.xz", folder / "everyday.txt.xz"]


def train_first(data: Path, work: Path) -> None:
    spacing.train(edited_text(data), work / "first", schedule=Schedule(epochs=1))


def pick_reviews(data: Path, work: Path) -> None:
    reviews = [row.split("\t")[1] for row in read_lines(data / "reviews" / "train.tsv.xz")][1:]
    spacer, text = spacing.load(work / "first"), "\n".join(reviews)
    fixed = spacer.apply(text).text.split("\n")
    # `fix` trusts a careful writer, so a second look, blind to the typed spaces, finds the likes of 할수.
    blind = spacer.apply(text, "redo", threshold=0.8).text.split("\n")
    careful = [
        review
        for review, ours, sure in zip(reviews, fixed, blind, strict=True)
        if " " in review and review == ours and score(review, sure).false_spaces == 0
    ]
    (work / "reviews.txt").write_text("\n".join(careful), encoding="utf-8")


def train_final(data: Path, work: Path) -> None:
    spacing.train(
        [*edited_text(data), work / "reviews.txt"],
        work / "final",
        settings=Settings(batch_size=128, max_length=96, table_learning_rate=0.15),
        schedule=Schedule(epochs=6, minutes=78, patience=6),
    )


if __name__ == "__main__":
    for step in (train_first, pick_reviews, train_final):
        step(Path(sys.argv[1]), Path(sys.argv[2]))
