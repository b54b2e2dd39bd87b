"""`malnun spacing`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from nlp import spacing
from nlp.cli import options
from nlp.cli.options import preset_size
from nlp.spacing import PRESETS, Schedule, Settings

app = options.task_commands("Restore Korean word spacing.")

Threshold = Annotated[float, typer.Option(help="Put a space where its probability is above this.")]


@app.command()
def apply(
    file: options.InputFile = "-",
    mode: Annotated[
        Literal["fix", "add", "redo"],
        typer.Option(help="fix adds and removes spaces, add only adds, redo ignores those between Hangul."),
    ] = "fix",
    words: Annotated[
        Path | None, typer.Option(help="A file of spellings that always win, one a line.")
    ] = None,
    threshold: Threshold = 0.5,
    text: options.Column = None,
    model: options.Model = None,
    device: options.Device = "auto",
) -> None:
    """Print the text with its spaces restored, line for line, in UTF-8. Of a table, one column is spaced."""
    from nlp.core import sheets, tables
    from nlp.core.files import open_text
    from nlp.spacing.rules import WordList
    from nlp.spacing.tabular import spaced_rows

    word_list = WordList.read(words) if words else WordList()
    spacer = spacing.load(model, device)
    if tables.is_table(file) or text:
        table = tables.read_table(file)
        print(f'Spacing the column "{(text := text or table.text_column())}".', file=sys.stderr)
        rows = spaced_rows(
            table, text, lambda block: spacer.apply(block, mode, threshold=threshold, words=word_list).text
        )
        sheets.write_rows(sys.stdout, rows, sheets.separator_for(file))
        return
    with open_text(file) as source:
        for piece in spacer.stream(source, mode, threshold=threshold, words=word_list):
            sys.stdout.write(piece)
            sys.stdout.flush()


@app.command()
def train(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="Correctly spaced text or character<TAB>label rows; .gz and .xz too.", metavar="FILE..."
        ),
    ],
    out: options.Out,
    preset: Annotated[
        Literal["default", "classic"], typer.Option(help="classic is the tutorial network.")
    ] = "default",
    embedding: Annotated[int | None, preset_size("Width of a character's vector.")] = None,
    hidden: Annotated[int | None, preset_size("Width of the LSTM in each direction.")] = None,
    layers: Annotated[int | None, preset_size("LSTM layers.")] = None,
    bigram_buckets: Annotated[int | None, preset_size("Rows of the bigram table.")] = None,
    trigram_buckets: Annotated[int | None, preset_size("Rows of the trigram table.")] = None,
    batch_size: Annotated[
        int, typer.Option("--batch-size", "--batch", help="Windows a step.")
    ] = Settings.batch_size,
    max_length: Annotated[int, typer.Option(help="Characters a window.")] = Settings.max_length,
    learning_rate: Annotated[float, typer.Option(help="At its peak.")] = Settings.learning_rate,
    dropout: Annotated[float, typer.Option(help="Share of activations dropped.")] = Settings.dropout,
    validation_share: Annotated[
        float, typer.Option(help="Share of lines held out.")
    ] = Settings.validation_share,
    base: Annotated[str | None, typer.Option(help="A spacer to train further, such as spacing.")] = None,
    teacher: Annotated[str | None, typer.Option(help="A spacer whose probabilities are learned too.")] = None,
    epochs: options.Epochs = Schedule.epochs,
    minutes: options.Minutes = None,
    patience: options.Patience = Schedule.patience,
    seed: options.Seed = Schedule.seed,
    resume: options.Resume = False,
    device: options.Device = "auto",
) -> None:
    """Train a spacer."""
    chosen = {
        "embedding": embedding,
        "hidden": hidden,
        "layers": layers,
        "bigram_buckets": bigram_buckets,
        "trigram_buckets": trigram_buckets,
    }
    run = spacing.train(
        files,
        out,
        sizes=replace(PRESETS[preset], **options.given(chosen)),
        settings=Settings(
            batch_size, max_length, learning_rate, dropout=dropout, validation_share=validation_share
        ),
        schedule=Schedule(epochs, minutes, patience, seed, resume, device),
        teacher=teacher,
        base=base,
    )
    print(f"Saved to {out}. Validation accuracy: {run.best['accuracy']:.2%}.", file=sys.stderr)
    print(f"To see if it beats the bundled one: malnun compare spacing {out} --data FILE", file=sys.stderr)


@app.command("eval")
def evaluate(
    file: options.InputFile = "-",
    threshold: Threshold = 0.5,
    model: options.Model = None,
    device: options.Device = "auto",
    as_json: options.AsJson = False,
) -> None:
    """Remove every space from correctly spaced text, restore them, and score the result."""
    scores = spacing.evaluate(file, model, device, threshold=threshold)
    if as_json:
        options.print_json(scores.report())
        return
    found, kept = scores.spaces_found, scores.non_spaces_kept
    rows = [
        ("Accuracy overall", scores.accuracy, f"{found + kept:,} of {scores.characters:,}"),
        ("Accuracy on spaces", scores.recall, f"{found:,} of {scores.spaces:,}"),
        ("Accuracy on non-spaces", scores.non_space_accuracy, f"{kept:,} of {scores.non_spaces:,}"),
        ("Space precision", scores.precision, f"{found:,} of {found + scores.false_spaces:,}"),
        ("Space recall", scores.recall, f"{found:,} of {scores.spaces:,}"),
        ("Space F1", scores.f1, ""),
        ("Whole lines right", scores.line_accuracy, f"{scores.lines_right:,} of {scores.lines:,}"),
    ]
    options.print_table(("", "", ""), [(name, f"{share:.2%}", counts) for name, share, counts in rows])
