"""The model picker that every tab has."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import gradio as gr

from nlp.core.errors import UserError
from nlp.ui.language import tr
from nlp.ui.library import Loader
from nlp.ui.shell import Shell
from nlp.ui.uploads import taken
from nlp.ui.views import toast_errors


def model_picker(shell: Shell, task: str, load: Loader[Any], suggestions: Sequence[str] = ()) -> gr.Dropdown:
    """Pass the dropdown's value to `shell.library.open`. `suggestions` are Hub names for the owner."""
    library = shell.library
    kept_uploads = TemporaryDirectory()  # Lives as long as the handler that uses it.
    # The library checks the name, since the list can change while a page is open.
    picker = gr.Dropdown([task], value=task, label=tr("Model"), allow_custom_value=True)
    with gr.Row(elem_classes="owner-only", equal_height=True):
        reference = gr.Dropdown(
            list(suggestions),
            value=None,
            allow_custom_value=True,
            label=tr("Another model: a path or a Hugging Face name"),
            scale=3,
        )
        with gr.Column(scale=1):
            opener = gr.Button(tr("Open"))
            upload = gr.UploadButton(tr("Upload a checkpoint"))

    def listed(selected: str) -> Any:
        return gr.update(choices=library.names(task), value=selected)

    def open_named(name: str | None, request: gr.Request) -> Any:
        with toast_errors():
            shell.access.require_owner(request)
            if not name or not name.strip():
                raise UserError("Type a path or a Hugging Face name first.")
            return listed(library.add(task, load, name.strip()))

    def open_upload(file: str | None, request: gr.Request) -> Any:
        with toast_errors(), taken(file) as path:
            shell.access.require_owner(request)
            shell.limits.check_checkpoint(path)
            kept = Path(shutil.move(path, mkdtemp(dir=kept_uploads.name)))
            try:
                return listed(library.add(task, load, kept))
            except UserError:
                kept.unlink()
                raise

    opener.click(open_named, reference, picker, api_visibility="private")
    upload.upload(open_upload, upload, picker, api_visibility="private")
    gr.on(
        [shell.blocks.load, picker.focus],
        lambda: gr.update(choices=library.names(task)),
        outputs=picker,
        queue=False,
        show_progress="hidden",
        api_visibility="private",
    )
    return picker
