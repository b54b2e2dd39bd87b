"""Files that pass between a visitor and the server."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gradio.utils import get_upload_folder

from nlp.core.errors import UserError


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


def download_path(name: str) -> Path:
    """Where to write a file for a visitor: at an address nobody can guess, which Gradio later deletes."""
    folder = Path(get_upload_folder(), uuid.uuid4().hex)
    folder.mkdir(parents=True)
    return folder / name
