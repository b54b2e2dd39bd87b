"""Make the bundled spacer:  python -m models.recipes.spacing DATA WORK

DATA holds spacing/train/ and reviews/train.tsv.xz. The result is WORK/student. The minutes suit one H100.

1. A large teacher learns from the correctly spaced text.
2. It corrects the spacing of film reviews, which adds casual text that no edited corpus has.
3. The small network learns from both, and from the teacher's probabilities.
"""

import sys
from pathlib import Path

from nlp import spacing
from nlp.core.files import read_lines
from nlp.spacing import Schedule, Settings, Sizes
from nlp.spacing.corpus import in_blocks

TEACHER = Sizes(embedding=192, bigram=64, trigram=0, mix=512, hidden=512, layers=3, head=512)


def edited_text(data: Path) -> list[Path]:
    """Wikipedia is 95% of the text, so the other two kinds are read three times."""
    folder = data / "spacing" / "train"
    return sorted(folder.glob("wiki-*.txt.xz")) + 3 * [folder / "prose.txt.xz", folder / "everyday.txt.xz"]


def train_teacher(data: Path, work: Path) -> None:
    spacing.train(
        edited_text(data),
        work / "teacher",
        sizes=TEACHER,
        settings=Settings(512, 128, learning_rate=0.002, table_learning_rate=0.03, dropout=0.15),
        schedule=Schedule(epochs=6, minutes=2.4),
    )


def correct_reviews(data: Path, work: Path) -> None:
    teacher = spacing.load(work / "teacher")
    rows = read_lines(data / "reviews" / "train.tsv.xz")
    next(rows)
    with (work / "reviews.txt").open("w", encoding="utf-8") as out:
        for block in in_blocks(row.split("\t")[1] for row in rows):
            print(teacher.apply("\n".join(block)), file=out)


def train_student(data: Path, work: Path) -> None:
    spacing.train(
        [*edited_text(data), work / "reviews.txt"],
        work / "student",
        settings=Settings(1024, 128, learning_rate=0.005, table_learning_rate=0.05, dropout=0.03),
        schedule=Schedule(epochs=20, minutes=3.3, patience=20),
        teacher=work / "teacher",
    )


if __name__ == "__main__":
    for step in (train_teacher, correct_reviews, train_student):
        step(Path(sys.argv[1]), Path(sys.argv[2]))
