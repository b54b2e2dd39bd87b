"""The view that spaces a whole file."""

import io
from pathlib import Path
from typing import Any

import gradio as gr

from nlp.core.files import read_text
from nlp.core.limits import MEGABYTE
from nlp.core.sheets import write_rows
from nlp.core.tables import is_table
from nlp.spacing.rules import Mode
from nlp.spacing.tabular import spaced_rows
from nlp.ui.language import both, say, tr
from nlp.ui.shell import Shell
from nlp.ui.spacing.controls import Controls, open_spacer, word_list
from nlp.ui.uploads import download_path, empty_after, taken, uploaded_table
from nlp.ui.views import note, toast_errors

_PREVIEW_CHARACTERS = 600


def build(shell: Shell, controls: Controls) -> None:
    note(
        both(
            "Set the controls below, then drop a file of up to {limit:,} MB. "
            "A text comes back line for line, and a CSV, TSV or Excel table with one column spaced.",
            limit=shell.limits.upload_megabytes,
        )
    )
    column = gr.Textbox(
        label=tr("The table's column"), placeholder=tr("the one with the most words"), max_lines=1
    )
    upload = gr.File(label=tr("Text or table"), height=170, elem_id="spacing-upload")
    preview = gr.Textbox(label=tr("The start of the result"), lines=4, max_lines=8, interactive=False)
    download = gr.DownloadButton(tr("Download the spaced file"), variant="primary", interactive=False)

    def space_file(
        file: str | None,
        chosen: str | None,
        mode: Mode,
        threshold: float,
        words: str,
        model: str | None,
        language: str,
        progress: gr.Progress = gr.Progress(),
    ) -> tuple[str, Any]:
        with toast_errors(), taken(file) as path:
            shell.limits.check_upload(path)
            limit, spacer = shell.limits.upload_megabytes * MEGABYTE, open_spacer(shell, model)
            options: Any = {"mode": mode, "threshold": threshold, "words": word_list(shell, words)}
            name, result = (
                Path(path.stem) if path.suffix.lower() in (".gz", ".xz") else path,
                io.StringIO(newline=""),
            )
            if is_table(path):
                table = uploaded_table(path, shell.limits)
                wanted = (chosen or "").strip() or table.text_column()
                rows, total = (
                    spaced_rows(table, wanted, lambda block: spacer.apply(block, **options).text),
                    sum(1 for _ in table),
                )
                for done, row in enumerate(rows):
                    write_rows(result, [row])
                    if done % 2_000 == 0:
                        progress(done / (total + 1), say(language, "Spacing"))
                name = name.with_suffix(".csv")
            else:
                source = io.StringIO(text := read_text(path, limit), newline="")
                for piece in spacer.stream(source, **options):
                    result.write(piece)
                    progress(source.tell() / len(text), say(language, "Spacing"))
        out, spaced = download_path(f"{name.stem}-spaced{name.suffix or '.txt'}"), result.getvalue()
        # Excel reads a table as UTF-8 only if it starts with a byte order mark.
        out.write_bytes(spaced.encode("utf-8-sig" if out.suffix.lower() == ".csv" else "utf-8"))
        return spaced[:_PREVIEW_CHARACTERS], gr.update(value=str(out), interactive=True)

    inputs = [
        upload,
        column,
        controls.mode,
        controls.threshold,
        controls.words,
        controls.model,
        shell.language,
    ]
    finished = upload.upload(
        space_file,
        inputs,
        [preview, download],
        show_progress_on=preview,
        concurrency_limit=2,
        api_visibility="private",
    )
    empty_after(finished, upload)
