"""`malnun classify`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nlp import classify
from nlp.classify import STEPS, Schedule, Settings
from nlp.classify.settings import Method
from nlp.cli import options

if TYPE_CHECKING:
    from nlp.classify.metrics import Scores

app = options.task_commands("Train a text classifier on a table, and use it.")

Table = Annotated[str, typer.Argument(help="A CSV, TSV, Excel or JSON Lines file.", metavar="FILE")]

_LISTED = 10


@app.command()
def train(
    file: Table,
    out: options.Out,
    method: Annotated[Method, typer.Option()] = "linear",
    text: options.Column = None,
    label: options.Column = None,
    clean: Annotated[
        str | None,
        typer.Option(
            metavar="STEP,...", help=f"none, or any of: {', '.join(STEPS)}.", show_default="the usual"
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(help="The transformer's encoder: a folder or a Hub name.", show_default="by script"),
    ] = None,
    batch_size: Annotated[int, typer.Option(help="Texts in a transformer's step.")] = Settings.batch_size,
    learning_rate: Annotated[float, typer.Option(help="A transformer's peak.")] = Settings.learning_rate,
    max_length: Annotated[
        int, typer.Option(help="Tokens that a transformer reads at a time.")
    ] = Settings.max_length,
    epochs: options.Epochs = 2,
    minutes: Annotated[
        float | None, typer.Option(help="Finish within this time.", show_default="3 for lightgbm")
    ] = None,
    seed: options.Seed = Schedule.seed,
    resume: options.Resume = False,
    device: options.Device = "auto",
    as_json: options.AsJson = False,
) -> None:
    """Train a classifier, and print the scores of its held-out predictions."""
    steps = (
        None if clean is None else tuple(s for s in clean.lower().replace(",", " ").split() if s != "none")
    )
    scores = classify.train(
        file,
        out,
        text=text,
        label=label,
        settings=Settings(method, steps, base, batch_size, learning_rate, max_length),
        schedule=Schedule(epochs, minutes, seed=seed, resume=resume, device=device),
    )
    _print_scores(scores, as_json)
    print(f"Saved to {out}.", file=sys.stderr)


@app.command()
def predict(
    file: Annotated[str, typer.Argument(help="A table, or one text a line.", metavar="[FILE]")] = "-",
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", show_default="standard output")] = None,
    text: options.Column = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add a column for each class.")
    ] = False,
    model: options.Model = None,
    device: options.Device = "auto",
) -> None:
    """Write every row's id, if it has one, and its label."""
    from nlp.classify.bulk import predict_file
    from nlp.core import sheets

    if out:
        sheets.require_writable(out, file)
    rows = predict_file(classify.load(model, device), file, text, probabilities)
    if out:
        sheets.save_rows(out, rows)
    else:
        sheets.write_rows(sys.stdout, rows)


@app.command("eval")
def evaluate(
    file: Table,
    text: options.Column = None,
    label: options.Column = None,
    model: options.Model = None,
    device: options.Device = "auto",
    as_json: options.AsJson = False,
) -> None:
    """Score a classifier on a labelled table."""
    _print_scores(classify.evaluate(file, model, device, text=text, label=label), as_json)


@app.command()
def audit(
    file: Table,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Write a copy in which the majority settles conflicts."),
    ] = None,
    text: options.Column = None,
    label: options.Column = None,
    as_json: options.AsJson = False,
) -> None:
    """Find identical texts with different labels, near-duplicates and probable wrong labels."""
    from nlp.core import sheets

    if out:
        sheets.require_writable(out, file)
    found = classify.audit(file, text=text, label=label)
    if out:
        sheets.save_rows(out, found.corrected())
        ties = sum(group.majority is None for group in found.conflicts)
        print(f"Wrote {out}. Ties left as they were: {ties:,}.", file=sys.stderr)
    if as_json:
        options.print_json(found.report())
        return
    for title, groups in (
        ("Identical texts with different labels", found.conflicts),
        ("Near-duplicates", found.near_duplicates),
    ):
        print(f"{title}: {len(groups):,} groups")
        for group in groups[:_LISTED]:
            votes = ", ".join(f"{count} × {name!r}" for name, count in group.labels.items())
            print(f"  line {group.lines[0]}: {votes}  {group.text[:70]!r}")
    print(f"Probable wrong labels: {len(found.suspects):,}")
    for each in found.suspects[:_LISTED]:
        print(
            f"  line {each.line}: {each.label!r}, but {each.suggested!r} at {each.probability:.0%}"
            f"  {each.text[:70]!r}"
        )
    print("--json lists them all.", file=sys.stderr)


def _print_scores(scores: "Scores", as_json: bool) -> None:
    if as_json:
        options.print_json(asdict(scores))
        return
    print(f"Accuracy {scores.accuracy:.2%}, mean F1 {scores.f1:.2%}, on {scores.examples:,} rows.\n")
    options.print_table(
        ("class", "rows", "precision", "recall", "F1"),
        (
            (c.label, f"{c.examples:,}", *(f"{s:.2%}" for s in (c.precision, c.recall, c.f1)))
            for c in scores.classes
        ),
    )
