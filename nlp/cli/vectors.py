"""`malnun vectors`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from nlp import vectors
from nlp.cli import options
from nlp.core.schedule import require_positive
from nlp.core.tokenizers import TokenizerName
from nlp.vectors.settings import Method

if TYPE_CHECKING:
    from nlp.vectors.predict import Ranking
    from nlp.vectors.training import Control

app = options.task_commands("Train word vectors and ask what they learned.")

Top = Annotated[int, typer.Option(help="How many words to list.")]


def _sized(meaning: str) -> Any:
    return typer.Option(help=meaning, show_default="suits the corpus")


@app.command()
def train(
    files: Annotated[
        list[str],
        typer.Argument(
            help="A sentence a line, wevi's pairs, or a table (CSV, TSV, Excel); - is standard input.",
            metavar="FILE...",
        ),
    ],
    out: options.Out,
    method: Annotated[Method, typer.Option(help="What to learn from.")] = "skipgram",
    tokenizer: Annotated[TokenizerName, typer.Option(help="okt and kiwi give dictionary forms.")] = "okt",
    content_only: Annotated[bool, typer.Option("--content-only", help="Drop particles and endings.")] = False,
    respace: Annotated[bool, typer.Option("--respace", help="Run the bundled spacer first.")] = False,
    text: Annotated[
        str | None, typer.Option("--text", "--column", help="A table's column.", show_default="the wordiest")
    ] = None,
    dim: Annotated[int | None, _sized("Numbers in a vector.")] = None,
    window: Annotated[int | None, _sized("Words on each side.")] = None,
    negative: Annotated[int, typer.Option(help="Noise words a prediction; 0 is the full softmax.")] = 5,
    min_count: Annotated[int | None, _sized("Drop rarer words.")] = None,
    max_words: Annotated[int | None, typer.Option(help="Keep only the most frequent words.")] = None,
    sample: Annotated[float | None, _sized("Thin out words above this share; 0 keeps all.")] = None,
    learning_rate: Annotated[
        float | None,
        typer.Option("--learning-rate", "--lr", help="At the start.", show_default="suits the method"),
    ] = None,
    epochs: Annotated[int | None, _sized("Passes over the text.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Stop after this time and keep the result.")] = None,
    keep_epochs: Annotated[bool, typer.Option("--keep-epochs", help="Save every epoch too.")] = False,
    seed: options.Seed = 0,
    device: options.Device = "auto",
) -> None:
    """Train word vectors. Ctrl-C stops early and keeps them."""
    require_positive(minutes=minutes)
    spacer = None
    if respace:
        from nlp import spacing

        spacer = spacing.load(device=device).apply
    with _followed(minutes) as control:
        model = vectors.train(
            files,
            out,
            column=text,
            device=device,
            spacer=(lambda lines: spacer(lines).text) if spacer else None,
            control=control,
            keep_epochs=keep_epochs,
            method=method,
            tokenizer=tokenizer,
            content_only=content_only,
            dim=dim,
            window=window,
            negative=negative,
            min_count=min_count,
            max_words=max_words,
            sample=sample,
            learning_rate=learning_rate,
            epochs=epochs,
            seed=seed,
        )
    (words, width), facts = model.vectors.shape, model.training
    if facts["ended_early"]:
        print("Stopped early.", end=" ", file=sys.stderr)
    print(
        f"Saved {words:,} words in {width} dimensions to {out}. "
        f"Tokens: {facts['tokens']:,}. Epochs: {len(model.log)}. Loss: {model.log[-1]['train_loss']:.3f}.",
        file=sys.stderr,
    )


@contextmanager
def _followed(minutes: float | None) -> Iterator["Control"]:
    """A progress bar, and a first Ctrl-C that ends the run in good order."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    from nlp.vectors.training import Control, Progress

    def show(progress: Progress) -> None:
        if progress.epochs:
            loss = f", loss {progress.curve[-1][1]:.3f}" if progress.curve else ""
            bar.update(task, description=f"Training{loss}", total=1, completed=progress.done)
        else:
            bar.update(task, description=f"Reading, {progress.lines:,} lines")

    def stop(*_: object) -> None:
        control.stop.set()
        signal.signal(signal.SIGINT, usual)

    control = Control(minutes, on_progress=show)
    usual = signal.signal(signal.SIGINT, stop)
    try:
        with Bar(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
            task = bar.add_task("Reading", total=None)
            yield control
    finally:
        signal.signal(signal.SIGINT, usual)


@app.command()
def export(
    model: Annotated[
        str, typer.Argument(help="A checkpoint, a vectors file, or vectors for the bundled model.")
    ],
    file: Annotated[Path, typer.Argument(help="For the projector, a new folder.")],
    format: Annotated[
        Literal["word2vec", "binary", "glove", "projector"] | None,
        typer.Option(help="What to write.", show_default="word2vec text, or binary for .bin"),
    ] = None,
) -> None:
    """Write the vectors for gensim, GloVe's tools or TensorFlow's Embedding Projector."""
    vectors.export(vectors.load(model), file, format)


@app.command()
def similar(word: str, top: Top = 10, model: options.Model = None, as_json: options.AsJson = False) -> None:
    """List a word's nearest neighbours, with their cosines."""
    _print(vectors.load(model).similar(word, top), [word], as_json)


@app.command()
def analogy(
    a: str, b: str, c: str, top: Top = 5, model: options.Model = None, as_json: options.AsJson = False
) -> None:
    """A is to B as C is to what? For example: 남자 남배우 여자."""
    _print(vectors.load(model).analogy(a, b, c, top), [a, b, c], as_json)


@app.command()
def odd(words: list[str], model: options.Model = None, as_json: options.AsJson = False) -> None:
    """List words by how well they fit their group. The first is the odd one out."""
    _print(vectors.load(model).odd(words), [], as_json)


@app.command()
def axis(
    left: str,
    right: str,
    words: Annotated[list[str] | None, typer.Argument(show_default="those that lean furthest")] = None,
    model: options.Model = None,
    as_json: options.AsJson = False,
) -> None:
    """Place words on the line from LEFT, at -1, to RIGHT, at 1."""
    _print(vectors.load(model).axis(left, right, words or ()), [left, right], as_json)


def _print(ranking: "Ranking", typed: list[str], as_json: bool) -> None:
    if as_json:
        options.print_json(asdict(ranking))
        return
    for asked, found in zip(typed, ranking.query, strict=False):
        if asked != found:
            print(f"{asked} is read as {found}.", file=sys.stderr)
    for result in ranking.results:
        print(f"{result.word}\t{result.score:.3f}")


@app.command("eval")
def evaluate(
    files: Annotated[
        list[str], typer.Argument(help="Lines of word,word,rating or of four words.", metavar="FILE...")
    ],
    model: options.Model = None,
    as_json: options.AsJson = False,
) -> None:
    """Score on similarity ratings (Spearman's correlation) or on analogies (accuracy)."""
    loaded = vectors.load(model)
    reports = [{"file": file, **vectors.evaluate(file, loaded).report()} for file in files]
    if as_json:
        options.print_json(reports[0] if len(reports) == 1 else reports)
        return
    rows = []
    for report in reports:
        metric = "spearman" if "spearman" in report else "accuracy"
        score = "-" if report[metric] is None else f"{report[metric]:.3f}"
        rows.append(
            (Path(str(report["file"])).name, metric, score, f"{report['scored']:,} of {report['total']:,}")
        )
    options.print_table(("file", "metric", "score", "in the vocabulary"), rows)
