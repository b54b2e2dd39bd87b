"""`malnun serve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nlp.cli import options


def serve(
    host: Annotated[
        str, typer.Option(envvar="GRADIO_SERVER_NAME", help="0.0.0.0 serves the local network.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, show_default="the first free from 7860")
    ] = None,
    share: Annotated[bool, typer.Option("--share", help="Also serve at a public Gradio link.")] = False,
    auth: Annotated[
        str | None,
        typer.Option(envvar="MALNUN_AUTH", metavar="USER:PASSWORD", help="What the owner signs in with."),
    ] = None,
    checkpoints: Annotated[
        Path | None, typer.Option(help="Offer every checkpoint under this folder.")
    ] = None,
    device: options.Device = "auto",
    browser: Annotated[bool, typer.Option(help="Open the page, when started from a terminal.")] = True,
    mcp: Annotated[bool, typer.Option("--mcp", help="Also serve the endpoints as MCP tools.")] = False,
) -> None:
    """Start the lab."""
    from nlp.ui import server

    open_browser = browser and sys.stderr.isatty()
    server.serve(
        host,
        port,
        share=share,
        auth=auth,
        checkpoints=checkpoints,
        device=device,
        open_browser=open_browser,
        mcp=mcp,
    )
