"""Make the bundled word vectors:  python -m models.recipes.vectors DATA OUT

DATA holds reviews/train.tsv.xz and the scoring files in vectors/. It takes about three minutes on two cores.
"""

import re
import sys
from functools import cache
from pathlib import Path

from nlp import spacing, vectors
from nlp.core.checkpoint import require_unused
from nlp.vectors import storage

HERE = Path(__file__).parent


@cache
def _excluded() -> re.Pattern[str]:
    lines = (HERE / "vectors_excluded.txt").read_text(encoding="utf-8").splitlines()
    return re.compile(
        "|".join(pattern for line in lines if not line.startswith("#") for pattern in line.split())
    )


def is_offensive(word: str) -> bool:
    return _excluded().fullmatch(word) is not None


def main(data: Path, out: Path) -> None:
    require_unused(out)
    spacer = spacing.load()
    model = vectors.train(
        data / "reviews" / "train.tsv.xz",
        column="document",
        spacer=lambda text: spacer.apply(text).text,
        exclude=is_offensive,
        content_only=True,
        min_count=10,  # Rarer words are mostly misspellings, and too many to check for abuse.
        epochs=10,
        device="cpu",
    )
    similarity = vectors.evaluate(data / "vectors" / "similarity.csv", model).report()
    analogies = vectors.evaluate(data / "vectors" / "analogy-semantic.txt", model).report()
    card = (HERE / "vectors_card.md").read_text(encoding="utf-8")
    card = card.format(words=len(model.words), similarity=similarity, analogies=analogies, **model.training)
    storage.save(
        model, out, "float16", {"spearman": similarity["spearman"], "analogies": analogies["accuracy"]}, card
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
