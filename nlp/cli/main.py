"""The `malnun` command. Its modules import the tasks inside their functions, to keep `--help` quick."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from nlp.cli.serve import serve
from nlp.core.errors import UserError

TASKS = ("spacing", "vectors", "qa")


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A lab for Korean NLP. Start with: malnun serve",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.command()(serve)
    for task in TASKS:
        if find_spec(f"nlp.cli.{task}"):
            app.add_typer(import_module(f"nlp.cli.{task}").app, name=task)
    return app


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        build_app()(arguments, prog_name="malnun")
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
