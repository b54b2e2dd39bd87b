"""The model picker that every tab has, and the owner's two ways of adding to it."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from nlp.compare.cards import card
from nlp.compare.checkpoints import Checkpoint, Scratch, find
from nlp.core.errors import UserError
from nlp.ui.language import tr
from nlp.ui.library import Loader
from nlp.ui.shell import Shell
from nlp.ui.uploads import taken
from nlp.ui.views import drawn, live, toast_errors, view


def model_picker(shell: Shell, task: str, load: Loader[Any], suggestions: Sequence[str] = ()) -> gr.Dropdown:
    """Pass the dropdown's value to `shell.library.open`. `suggestions` are Hub names for the owner."""
    library = shell.library
    # The library checks the name, since the list can change while a page is open.
    picker = gr.Dropdown(
        [task], value=task, label=tr("Model"), allow_custom_value=True, elem_id=f"{task}-model"
    )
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
    with gr.Accordion(tr("Model card"), open=False, elem_id=f"{task}-card") as folded:
        about = view("compare-cards")

    def listed(checkpoint: Checkpoint) -> Any:
        name = library.add(task, load, checkpoint)
        return gr.update(choices=library.names(task), value=name)

    def open_named(
        name: str | None, request: gr.Request, download: gr.Progress = gr.Progress(track_tqdm=True)
    ) -> Any:
        with toast_errors():
            return listed(named(shell, name, request, task))

    def open_upload(file: str | None, request: gr.Request) -> Any:
        with toast_errors():
            return listed(uploaded(shell, file, request, task))

    @drawn
    def describe(name: str | None) -> object:
        return {"cards": [card(library.checkpoint(task, name))]}

    opener.click(open_named, reference, picker, show_progress_on=reference, api_visibility="private")
    upload.upload(open_upload, upload, picker, api_visibility="private")
    live([folded.expand, picker.change], describe, picker, about)
    live([shell.blocks.load, picker.focus], lambda: gr.update(choices=library.names(task)), None, picker)
    return picker


def named(shell: Shell, reference: str | None, request: gr.Request, task: str | None = None) -> Checkpoint:
    shell.access.require_owner(request)
    # A file manager's "copy as path" puts quotes around it.
    if not (reference := (reference or "").strip().strip("\"'")):
        raise UserError("Type a path or a Hugging Face name first.")
    return find(reference, shell.limits.checkpoint_megabytes, assumed_task=task)


def uploaded(shell: Shell, file: str | None, request: gr.Request, task: str | None = None) -> Checkpoint:
    """Its files stay on disk for as long as the checkpoint is listed."""
    with taken(file) as path:
        shell.access.require_owner(request)
        shell.limits.check_checkpoint(path)
        scratch = Scratch()
        kept = Path(shutil.move(path, scratch.path))
    try:
        return find(kept, shell.limits.checkpoint_megabytes, scratch, task)
    except UserError:
        scratch.remove()
        raise
