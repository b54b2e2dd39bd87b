"""Options and output that the commands share."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

Model = Annotated[
    str | None,
    typer.Option(help="A bundled name, a folder or file, or a Hugging Face name.", show_default="bundled"),
]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
InputFile = Annotated[str, typer.Argument(help="A text file, or - for standard input.", metavar="[FILE]")]
Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="In a table.", show_default="guessed")]

Out = Annotated[Path, typer.Option(help="A new folder for the checkpoint.")]
Epochs = Annotated[int, typer.Option(help="Passes over the data, at most.")]
Minutes = Annotated[float | None, typer.Option(help="Finish within this time.")]
Patience = Annotated[int, typer.Option(help="Stop after this many epochs without improvement.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue the unfinished run in --out.")]


def task_commands(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, no_args_is_help=True, rich_markup_mode=None)


def preset_size(meaning: str) -> object:
    return typer.Option(help=meaning, show_default="the preset's")


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def print_json(report: object) -> None:
    print(json.dumps(report, ensure_ascii=False, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is aligned left, the others right. Cells are shown as they are, never as markup."""
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(name, justify="right" if index else "left") for index, name in enumerate(header)]
    table = Table(*columns, box=None, pad_edge=False, show_header=any(header))
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, highlight=False).print(table)
