"""The classifier's scores and speed, beside the usual scikit-learn pipelines on the same rows."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from benchmarks.measure import print_table, time_call, time_command, timed
from benchmarks.served import time_served
from nlp import classify
from nlp.classify import data as tables
from nlp.core.sheets import save_rows
from nlp.core.tables import read_table
from tests.serving import MALNUN


def run(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        header = ["job", "tool", "accuracy", "seconds", "malnun's lead"]
        print_table("Python", header, [*tweets(data, Path(folder)), *reviews(data, Path(folder))])
        print_table("Whole commands", ["command", "seconds", "peak MB"], commands(data, Path(folder)))
    model, texts = classify.load(), list(read_table(data / "reviews/test.tsv").column("document"))
    inputs = {"one review": texts[1], "20,000 characters": " ".join(texts)[:19_990]}
    rows = [
        [name, f"{1000 * time_call(lambda text=text: model.predict(text), 21).seconds:.1f}", *served]
        for (name, text), served in zip(
            inputs.items(),
            time_served("classify", "#classify-text textarea", "#classify-result p.reasons", inputs),
            strict=True,
        )
    ]
    print_table("A prediction with its reasons, ms", ["input", "Python", "HTTP", "page"], rows)


def side_by_side(job: str, ours: tuple[float, float], theirs: tuple[float, float]) -> Iterator[list[str]]:
    yield [job, "malnun", f"{ours[0]:.2%}", f"{ours[1]:.2f}", f"{theirs[1] / ours[1]:.1f}×"]
    yield ["", "scikit-learn", f"{theirs[0]:.2%}", f"{theirs[1]:.2f}", ""]


def tweets(data: Path, folder: Path) -> Iterator[list[str]]:
    """Our time also covers reading the file, a sixth fit on all rows, and saving."""
    file = data / "tweets/train.csv"
    dataset = tables.read(read_table(file))
    scores, seconds = timed(lambda: classify.train(file, folder / "tweets", text="text", label="target"))
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    pipeline = make_pipeline(make_union(words, characters), LogisticRegression(C=2, max_iter=300))
    folds = PredefinedSplit(tables.deal(dataset.texts, dataset.labels, 0))
    guesses, slower = timed(lambda: cross_val_predict(pipeline, dataset.texts, dataset.labels, cv=folds))
    yield from side_by_side(
        "tweets, five folds", (scores.accuracy, seconds), (np.mean(guesses == dataset.labels), slower)
    )


def reviews(data: Path, folder: Path) -> Iterator[list[str]]:
    file = data / "reviews/train.tsv.xz"
    training, test = (tables.read(read_table(each)) for each in (file, data / "reviews/test.tsv"))
    _, seconds = timed(lambda: classify.train(file, folder / "reviews", text="document", label="label"))
    pipeline = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True, min_df=2), LinearSVC(C=0.3)
    )
    _, slower = timed(lambda: pipeline.fit(training.texts, training.labels))
    model = classify.load(folder / "reviews")
    ours, quick = timed(lambda: np.mean(model.probabilities(test.texts).argmax(axis=1) == test.labels))
    theirs, slow = timed(lambda: pipeline.score(test.texts, test.labels))
    yield from side_by_side("train on 150,000 reviews", (ours, seconds), (theirs, slower))
    yield from side_by_side("predict 20,000 reviews", (ours, quick), (theirs, slow))


def commands(data: Path, folder: Path) -> Iterator[list[str]]:
    table = read_table(data / "reviews/test.tsv")
    for times in (1, 10):
        save_rows(folder / "in.csv", [table.columns, *list(table) * times])
        cost = time_command([*MALNUN, "classify", "predict", folder / "in.csv", "--out", folder / "out.csv"])
        yield [
            f"`classify predict`, {20_000 * times:,} rows",
            f"{cost.seconds:.1f}",
            f"{cost.peak_megabytes:.0f}",
        ]
    cost = time_command([*MALNUN, "classify", "audit", data / "tweets/train.csv"])
    yield ["`classify audit`, the tweets", f"{cost.seconds:.1f}", f"{cost.peak_megabytes:.0f}"]
