"""`malnun compare`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nlp.cli import options
from nlp.core.errors import UserError

_MODEL = "a bundled name, a folder, a file, a zipped folder or a Hugging Face name."


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help=f"The model to beat: {_MODEL}")],
    b: Annotated[str, typer.Argument(metavar="B", help="The new model, of the same task.")],
    data: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="What the task's eval command reads, or - for standard input. May be repeated.",
            show_default="the built-in probe set",
        ),
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a self-contained report.")] = None,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with status 1 if the verdict is that B is worse.")
    ] = False,
    text: Annotated[
        str | None, typer.Option(help="Also show one input through both: a text, a word or a question.")
    ] = None,
    passage: Annotated[
        str | None, typer.Option(metavar="FILE", help="The passage for that question.")
    ] = None,
    epochs: Annotated[bool, typer.Option("--epochs", help="Also compare each epoch of B's run.")] = False,
    device: options.Device = "auto",
    as_json: options.AsJson = False,
) -> None:
    """Say whether B is better than A, and show what changed."""
    from rich.console import Console
    from rich.progress import Progress

    from nlp import compare as comparing
    from nlp.compare.report import write_html
    from nlp.compare.summary import summary
    from nlp.core.files import read_text

    if html and (html.is_dir() or not html.parent.is_dir() or html.suffix.lower() not in (".html", ".htm")):
        raise UserError("--html must name an .html file in an existing folder.")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        line = bar.add_task("Comparing", total=None)
        result = comparing.compare(
            a,
            b,
            data or (),
            text=text,
            context=read_text(passage) if passage else "",
            epochs=epochs,
            device=device,
            progress=lambda done, total: bar.update(line, completed=done, total=total or None),
        )
    for warning in result.data["warnings"]:
        print(warning, file=sys.stderr)
    if as_json:
        options.print_json(result.as_json())
    else:
        print(summary(result))
    if html:
        write_html(result, html)
        print(f"The report is in {html}.", file=sys.stderr)
    if fail_if_worse and result.verdict == "worse":
        raise typer.Exit(1)
