"""The `malnun` command. Its modules import the tasks inside their functions, to keep `--help` quick."""

import io
import os
import sys

import typer

from nlp.cli import chat, classify, qa, spacing, vectors
from nlp.cli.compare import compare
from nlp.cli.deploy import deploy
from nlp.cli.serve import serve
from nlp.core.errors import UserError


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A lab for Korean NLP. Start with: malnun serve",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.command()(serve)
    app.add_typer(spacing.app, name="spacing")
    app.add_typer(vectors.app, name="vectors")
    app.add_typer(qa.app, name="qa")
    app.add_typer(classify.app, name="classify")
    app.add_typer(chat.app, name="chat")
    app.command()(compare)
    app.command()(deploy)
    return app


def main(arguments: list[str] | None = None) -> None:
    if arguments is None and sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv).isascii():
        # Under an ASCII locale, Korean arguments can be read only by a Python that starts in UTF-8 mode.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        sys.exit(build_app()(arguments, prog_name="malnun", standalone_mode=False))
    except (UserError, typer.TyperException) as error:
        print(error if isinstance(error, UserError) else error.format_message(), file=sys.stderr)
        sys.exit(2)
