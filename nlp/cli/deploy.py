"""`malnun deploy`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def deploy(
    name: Annotated[str, typer.Argument(metavar="OWNER/SPACE")],
    hardware: Annotated[
        str | None,
        typer.Option(
            help="Such as zero-a10g or t4-small. Most cost money.", show_default="unchanged, or the free CPU"
        ),
    ] = None,
    private: Annotated[
        bool | None, typer.Option("--private/--public", show_default="unchanged, or public")
    ] = None,
    checkpoints: Annotated[
        Path | None, typer.Option(help="Also offer the checkpoints under this folder.")
    ] = None,
    auth: Annotated[
        str | None,
        typer.Option(metavar="USER:PASSWORD", help="The owner's sign-in, stored as the Space's secret."),
    ] = None,
    dry_run: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the files to a new folder, and upload nothing.")
    ] = None,
) -> None:
    """Create or update a Hugging Face Space that runs the lab."""
    from nlp.ui import space
    from nlp.ui.access import require_credentials

    require_credentials(auth)
    wanted = space.Space(name, hardware, private, checkpoints)
    if dry_run:
        space.write_tree(wanted, dry_run)
        print(f"Wrote the Space's files to {dry_run}.", file=sys.stderr)
    else:
        print(space.deploy(wanted, auth))
