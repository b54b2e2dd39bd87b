"""Files that pass between a visitor and the server."""

import hashlib
import shutil
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr
from gradio.context import LocalContext
from gradio.utils import get_upload_folder

from nlp.core.errors import UserError
from nlp.core.limits import MEGABYTE, Limits
from nlp.core.tables import Table, read_table
from nlp.ui.views import toast_errors

_SAVE = "(file) => { Object.assign(document.createElement('a'), { href: file.url, download: '' }).click() }"


@contextmanager
def taken(upload: str | None) -> Iterator[Path]:
    """Move an upload out of Gradio's folder, where anyone with its URL can fetch it, then delete it."""
    if not upload:
        raise UserError("Choose a file first.")
    with TemporaryDirectory() as folder:
        try:
            path = Path(shutil.move(upload, folder))
        except FileNotFoundError:
            raise UserError("The upload is no longer on the server. Choose the file again.") from None
        yield path


def uploaded_table(path: Path, limits: Limits) -> Table:
    limits.check_upload(path)
    limit = limits.upload_megabytes * MEGABYTE
    return read_table(path, limit).in_memory(limit)


def empty_after(event: Any, zone: gr.File) -> None:
    """Make room for the next file, whether or not this one was good."""
    for outcome in (event.success, event.failure):
        outcome(lambda: None, None, zone, queue=False, api_visibility="private")


def download_path(name: str) -> Path:
    """Where to write a file for the current visitor, at an address that nobody can guess."""
    request = LocalContext.request.get(None)
    folder = downloads_of(request and request.session_hash) / uuid.uuid4().hex
    folder.mkdir(parents=True)
    return folder / name


def downloads_of(session: object) -> Path:
    """The browser chooses its session's name, so that is never part of a path."""
    return Path(get_upload_folder(), f"visit-{hashlib.sha256(ascii(session).encode()).hexdigest()[:24]}")


def offer_download(trigger: Callable[..., Any], write: Callable[..., Path], inputs: Sequence[Any]) -> None:
    """On the event, the browser saves the file that `write` makes."""

    @wraps(write)
    def written(*values: Any) -> str:
        with toast_errors():
            return str(write(*values))

    saved = gr.File(visible=False)
    hidden: Any = {"api_visibility": "private", "show_progress": "hidden"}
    trigger(written, inputs, saved, concurrency_limit=2, **hidden).success(None, saved, js=_SAVE, **hidden)
