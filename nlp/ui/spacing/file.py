"""The view that spaces a whole file."""

import io
from pathlib import Path
from typing import Any

import gradio as gr

from nlp.core.files import read_text
from nlp.core.limits import MEGABYTE
from nlp.spacing.rules import Mode
from nlp.ui.language import both, say, tr
from nlp.ui.shell import Shell
from nlp.ui.spacing.controls import Controls, open_spacer, word_list
from nlp.ui.uploads import download_path, taken
from nlp.ui.views import note, toast_errors

_PREVIEW_CHARACTERS = 600


def build(shell: Shell, controls: Controls) -> None:
    note(
        both(
            "Set the controls below, then drop a text file of up to {limit:,} MB. "
            "It comes back line for line, in UTF-8.",
            limit=shell.limits.upload_megabytes,
        )
    )
    upload = gr.File(label=tr("Text file"), height=170, elem_id="spacing-upload")
    preview = gr.Textbox(label=tr("The start of the result"), lines=4, max_lines=8, interactive=False)
    download = gr.DownloadButton(tr("Download the spaced file"), variant="primary", interactive=False)

    def space_file(
        file: str | None,
        mode: Mode,
        threshold: float,
        words: str,
        model: str | None,
        language: str,
        progress: gr.Progress = gr.Progress(),
    ) -> tuple[str, Any]:
        with toast_errors(), taken(file) as path:
            shell.limits.check_upload(path)
            text = read_text(path, shell.limits.upload_megabytes * MEGABYTE)
            source, pieces = io.StringIO(text, newline=""), []
            spacer = open_spacer(shell, model)
            for piece in spacer.stream(source, mode, threshold=threshold, words=word_list(shell, words)):
                pieces.append(piece)
                progress(source.tell() / len(text), say(language, "Spacing"))
        name = Path(path.stem) if path.suffix.lower() in (".gz", ".xz") else path
        out, spaced = download_path(f"{name.stem}-spaced{name.suffix or '.txt'}"), "".join(pieces)
        # Excel reads a table as UTF-8 only if it starts with a byte order mark.
        out.write_bytes(spaced.encode("utf-8-sig" if out.suffix.lower() == ".csv" else "utf-8"))
        return spaced[:_PREVIEW_CHARACTERS], gr.update(value=str(out), interactive=True)

    inputs = [upload, controls.mode, controls.threshold, controls.words, controls.model, shell.language]
    finished = upload.upload(
        space_file,
        inputs,
        [preview, download],
        show_progress_on=preview,
        concurrency_limit=2,
        api_visibility="private",
    )
    for outcome in (finished.success, finished.failure):  # Makes room for the next file.
        outcome(lambda: None, None, upload, queue=False, api_visibility="private")
