"""`malnun qa`: ask, predict, train, eval and stats."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from nlp.cli import options
from nlp.cli.options import AsJson, Device, InputFile, Model, print_json, print_table
from nlp.core.errors import UserError

app = options.task_commands("Answer questions about a passage.")

Data = Annotated[
    str, typer.Argument(help="A file in the format of SQuAD or KorQuAD 1.0.", metavar="DATA.json")
]


@app.command()
def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    file: InputFile = "-",
    top: Annotated[int, typer.Option(help="How many answers --json lists.")] = 5,
    model: Model = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Print the best answer to a question about the passage in FILE."""
    from nlp import qa
    from nlp.core.files import read_text

    passage = read_text(file)
    reading = qa.load(model, device).ask(question, passage, top)
    if as_json:
        print_json(reading.as_json())
        return
    print(reading.best.text)
    if not reading.found:
        print("This is a guess: the passage does not seem to hold the answer.", file=sys.stderr)


@app.command()
def predict(
    data: Data,
    out: Annotated[str, typer.Option(help="The JSON file to write, or - for standard output.")] = "-",
    model: Model = None,
    device: Device = "auto",
) -> None:
    """Write {question id: answer}, as KorQuAD's scorer reads it."""
    from nlp import qa
    from nlp.core.checkpoint import staged
    from nlp.qa.evaluation import answer_all

    target = Path(out).resolve()
    if out != "-" and (
        (target.exists() and not target.is_file())
        or not target.parent.is_dir()
        or target == Path(data).resolve()
    ):
        raise UserError("--out must name a file in an existing folder, other than the data file.")
    dataset = qa.data.read(data)
    _warn(dataset.warnings())
    outcomes = _progress(answer_all(qa.load(model, device), dataset.examples), len(dataset.examples))
    answers = {problem.id: "" for problem in dataset.problems}
    answers |= {outcome.example.id: outcome.predicted for outcome in outcomes}
    if out == "-":
        print_json(answers)
        return
    with staged(target.parent) as stage:
        # The scorer opens the file in the system's encoding, and ASCII is right in all of them.
        (stage / target.name).write_text(json.dumps(answers, indent=0) + "\n", encoding="ascii")


@app.command()
def train(
    files: Annotated[list[str], typer.Argument(help="SQuAD-format files.", metavar="DATA.json...")],
    out: options.Out,
    base: Annotated[
        str | None,
        typer.Option(help="A reader or an encoder: a folder or a Hub name.", show_default="bundled"),
    ] = None,
    validation: Annotated[
        str | None, typer.Option(help="A file to validate and calibrate on.", show_default="a held-out tenth")
    ] = None,
    epochs: options.Epochs = 3,
    minutes: options.Minutes = None,
    patience: options.Patience = 3,
    batch_size: Annotated[int, typer.Option(help="Windows in a step.")] = 16,
    learning_rate: Annotated[
        float | None, typer.Option(help="The peak.", show_default="suits the base")
    ] = None,
    seed: options.Seed = 0,
    resume: options.Resume = False,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Fine-tune the bundled reader or a transformer."""
    from nlp import qa
    from nlp.core.schedule import Schedule

    schedule = Schedule(
        epochs=epochs, minutes=minutes, patience=patience, seed=seed, resume=resume, device=device
    )
    run = qa.train(
        files,
        out,
        base=base,
        validation=validation,
        batch_size=batch_size,
        learning_rate=learning_rate,
        schedule=schedule,
    )
    if as_json:
        print_json({"out": str(out), "steps": run.step, "seconds": run.seconds, **run.best})
    else:
        print(f"Saved {out}. Held out: exact match {run.best['exact_match']:.1f}, F1 {run.best['f1']:.1f}.")


@app.command("eval")
def evaluate(
    data: Data,
    sample: Annotated[
        int | None, typer.Option(help="Score this many questions, spread over the file.")
    ] = None,
    model: Model = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Score a reader with KorQuAD's exact match and F1."""
    from nlp import qa

    result = qa.evaluate(data, model, device, sample=sample, progress=_progress)
    _warn(result.warnings)
    if as_json:
        print_json(result.as_json())
        return
    rows = [
        ("questions", f"{len(result.outcomes):,}"),
        ("exact match", f"{result.exact_match:.2f}"),
        ("F1", f"{result.f1:.2f}"),
        ("calibration error", f"{result.calibration_error:.3f}"),
        ("seconds", f"{result.seconds:.1f}"),
    ]
    print_table(("", ""), rows)


@app.command()
def stats(
    data: Data,
    nouns: Annotated[int, typer.Option(min=0, help="How many of Okt's nouns to list; 0 skips Okt.")] = 20,
    stop: Annotated[
        list[str] | None, typer.Option(help="A further noun to leave out. May be repeated.")
    ] = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Describe a data set. Tokens and windows are those of --model."""
    from nlp import qa
    from nlp.qa.stats import STOP_WORDS, count_nouns, describe, top_nouns

    dataset = qa.data.read(data)
    statistics = describe(dataset, qa.load(model, "cpu"))
    report = statistics.as_json()
    report["nouns"] = (
        top_nouns(count_nouns(dataset), [*STOP_WORDS.split(), *(stop or [])], nouns) if nouns else {}
    )
    if as_json:
        print_json(report)
        return
    print(", ".join(f"{count:,} {name}" for name, count in statistics.counts.items()))
    print(f"{statistics.overflowing:.1%} of the questions need more than one window.\n")
    lengths = [
        (f"{part}, {unit}", s) for part, units in report["lengths"].items() for unit, s in units.items()
    ]
    print_table(
        ("length", "min", "median", "mean", "95%", "max"),
        ((name, *(f"{value:,}" for value in summary.values())) for name, summary in lengths if summary),
    )
    print("\nQuestion words:", ", ".join(f"{word} {n:,}" for word, n in statistics.question_words.items()))
    print("Answers in each tenth of their passage:", *report["answers_by_tenth"])
    if report["nouns"]:
        print("Nouns:", ", ".join(f"{noun} {count:,}" for noun, count in report["nouns"].items()))
    print(*dataset.warnings() or ["Every answer is at its offset."], sep="\n")
    for problem in [problem for problem in dataset.problems if problem.answer][:10]:
        print(f"  {problem.id}: {problem.answer!r}, but the offset holds {problem.found!r}")


def _progress(outcomes: Iterator[Any], total: int) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(outcomes, "Reading", total, console=console, transient=True, disable=not console.is_terminal)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(warning, file=sys.stderr)
