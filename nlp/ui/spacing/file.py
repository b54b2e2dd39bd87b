"""The view that spaces a whole file."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from nlp.core.files import read_text
from nlp.core.limits import MEGABYTE, Limits
from nlp.core.sheets import save_rows
from nlp.core.tables import is_table
from nlp.spacing.predict import Spacer
from nlp.spacing.rules import Mode
from nlp.spacing.tabular import spaced_rows
from nlp.ui.language import both, say, tr
from nlp.ui.shell import Shell
from nlp.ui.spacing.controls import Controls, open_spacer, word_list
from nlp.ui.spacing.shading import shaded
from nlp.ui.uploads import download_path, empty_after, taken, uploaded_table
from nlp.ui.views import note, to_view, toast_errors, view

_PREVIEW_LINES, _PREVIEW_CHARACTERS = 6, 600
_REPORT_ROWS = 2_000


def build(shell: Shell, controls: Controls) -> None:
    note(
        both(
            "Set the controls below, then drop a file of up to {limit:,} MB. "
            "A text comes back line for line, and a CSV, TSV or Excel table with one column spaced.",
            limit=shell.limits.upload_megabytes,
        )
    )
    with gr.Row(equal_height=True):
        upload = gr.File(
            label=tr("Drop your text or table"),
            scale=2,
            min_width=300,
            elem_id="spacing-upload",
            elem_classes="drop-zone",
        )
        column = gr.Textbox(
            label=tr("The table's column"), placeholder=tr("the one with the most words"), max_lines=1
        )
    preview = view("spacing", elem_id="spacing-preview")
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
            options = {"mode": mode, "threshold": threshold, "words": word_list(shell, words)}
            job = _Job(
                open_spacer(shell, model), options, lambda done: progress(done, say(language, "Spacing"))
            )
            out, data = (
                job.table(path, chosen, shell.limits) if is_table(path) else job.text(path, shell.limits)
            )
        return to_view(data), gr.update(value=str(out), interactive=True)

    settings = [controls.mode, controls.threshold, controls.words, controls.model, shell.language]
    finished = upload.upload(
        space_file,
        [upload, column, *settings],
        [preview, download],
        show_progress_on=upload,
        concurrency_limit=2,
        api_visibility="private",
    )
    empty_after(finished, upload)


@dataclass(frozen=True)
class _Job:
    """Each method returns the spaced file, and what the view shows of it."""

    spacer: Spacer
    options: dict[str, Any]
    report: Callable[[float], object]

    def text(self, path: Path, limits: Limits) -> tuple[Path, dict[str, Any]]:
        text, pieces = read_text(path, limits.upload_megabytes * MEGABYTE), []
        for piece in self.spacer.stream(source := io.StringIO(text, newline=""), **self.options):
            pieces.append(piece)
            self.report(source.tell() / len(text))
        out, spaced = _result_path(path), "".join(pieces)
        out.write_bytes(spaced.encode())
        return out, self._changes(path, None, text.splitlines(), spaced.splitlines())

    def table(self, path: Path, chosen: str | None, limits: Limits) -> tuple[Path, dict[str, Any]]:
        table = uploaded_table(path, limits)
        rows: list[list[str]] = []
        at = table.index((chosen or "").strip() or table.text_column())
        before = [row[at] for row in table]
        for row in spaced_rows(table, table.columns[at], lambda b: self.spacer.apply(b, **self.options).text):
            if len(rows) % _REPORT_ROWS == 0:
                self.report(len(rows) / (len(before) + 1))
            rows.append(row)
        save_rows(out := _result_path(path).with_suffix(".csv"), rows, "utf-8-sig")
        return out, self._changes(path, table.columns[at], before, [row[at] for row in rows[1:]])

    def _changes(self, path: Path, column: str | None, before: list[str], after: list[str]) -> dict[str, Any]:
        changed = [old for old, new in zip(before, after, strict=True) if old != new]
        start = "\n".join((changed or before)[:_PREVIEW_LINES])[:_PREVIEW_CHARACTERS]
        facts = {"name": path.name, "column": column, "changed": len(changed), "lines": len(before)}
        facts["threshold"] = self.options["threshold"]
        return {**shaded(start, self.spacer.apply(start, **self.options)), "file": facts}


def _result_path(upload: Path) -> Path:
    name = Path(upload.stem) if upload.suffix.lower() in (".gz", ".xz") else upload
    return download_path(f"{name.stem}-spaced{name.suffix or '.txt'}")
