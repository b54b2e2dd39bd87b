"""Training on a visitor's text or file, with live progress."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr

from nlp import spacing
from nlp.core.errors import UserError
from nlp.core.limits import MEGABYTE
from nlp.core.schedule import require_within
from nlp.ui.jobs import TRAINING, Jobs
from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.uploads import download_path, taken
from nlp.ui.vectors import fields
from nlp.ui.vectors.models import Models
from nlp.ui.views import error_view, live, to_view, toast_errors, view
from nlp.vectors import formats, storage
from nlp.vectors.predict import WordVectors
from nlp.vectors.settings import Settings
from nlp.vectors.sources import read_files
from nlp.vectors.training import Control, Progress, learn

# With these, and an upload of the largest size, one run stays under a gigabyte.
_MOST_WORDS, _MOST_DIMENSIONS, _WIDEST_WINDOW = 100_000, 300, 15
_FILE_NAMES = {"word2vec": "vectors.txt", "binary": "vectors.bin", "glove": "glove.txt"}
_FORMATS = [
    (tr("word2vec text"), "word2vec"),
    (tr("word2vec binary"), "binary"),
    (tr("GloVe text"), "glove"),
    ("Embedding Projector", "projector"),
    (tr("malnun checkpoint"), "checkpoint"),
]


def build(shell: Shell, models: Models) -> gr.Textbox:
    """Returns a hidden box that holds the name of the visitor's last run."""
    jobs = Jobs(shell)
    with gr.Row(equal_height=True):
        text = gr.Textbox(
            label=tr("Paste text, a sentence a line"), lines=5, max_lines=5, elem_id="vectors-corpus"
        )
        upload = gr.File(label=tr("Or a text, CSV, TSV or Excel file"), height=190, elem_id="vectors-upload")
    with gr.Row(equal_height=True):
        variant = fields.choice(fields.VARIANTS, tr("Method"), value="skipgram")
        column = gr.Textbox(
            label=tr("The table's column"), placeholder=tr("the one with the most words"), max_lines=1
        )
        respace = gr.Checkbox(label=tr("Fix the spacing first"), info=tr("Reviews are often badly spaced."))
    with gr.Accordion(tr("Training settings"), open=False):
        options = fields.for_training()
    with gr.Row():
        start = gr.Button(tr("Train"), variant="primary", elem_id="vectors-start")
        stop = gr.Button(tr("Stop and keep"), interactive=False, elem_id="vectors-stop")
    status = view("vectors-progress", elem_id="vectors-progress")
    with gr.Row(equal_height=True):
        file_format = fields.choice(_FORMATS, tr("Format"), "vectors-format")
        download = gr.DownloadButton(
            tr("Download the vectors"), interactive=False, elem_id="vectors-download"
        )
    trained = gr.Textbox(visible=False)
    # A file is read at once and deleted. Its text stays with the session, for training again.
    held = gr.State(None, time_to_live=1800)

    def hold(file: str | None) -> tuple[tuple[str, bytes], str]:
        with toast_errors(), taken(file) as path:
            shell.limits.check_upload(path)
            return (path.name, path.read_bytes()), to_view({"file": path.name})

    def run(request: gr.Request, *values: Any) -> Iterator[dict]:
        pasted, file, column_name, method, spaced, *chosen = values
        latest = [Progress(0)]
        try:
            with jobs.start(request) as job, ExitStack() as stack:
                control = Control(minutes=shell.limits.training_seconds / 60, stop=job.stop)
                control.on_progress = lambda progress: latest.__setitem__(0, progress)
                settings = _bounded(fields.settings_of(method, dict(zip(options, chosen, strict=True))))
                spacer = shell.library.open("spacing", spacing.load) if spaced else None
                lines = _lines(shell, stack, pasted, file, column_name)
                rewrite = (lambda block: spacer.apply(block).text) if spacer else None
                for future in job.follow(lambda: learn(lines, settings, shell.host.device, control, rewrite)):  # noqa: B007
                    report = {**vars(latest[0]), "seconds": control.spent()}
                    yield {status: to_view(report), stop: gr.update(interactive=True)}
                model = future.result()
                report |= {"words": len(model.words), "early": model.training["ended_early"]}
                done = {status: to_view(report), trained: models.keep(model, request)}
        except UserError as error:
            done = {status: error_view(error)}
        yield {**done, stop: gr.update(interactive=False)}

    def offer(name: str, chosen_format: str) -> Any:
        if not name:
            return gr.skip()
        with toast_errors():
            path = _written(models.open(name), chosen_format)
        size = f"{path.stat().st_size / 1000:,.0f} kB"
        return gr.update(value=str(path), label=f"↓ {path.name} ({size})", interactive=True)

    upload.upload(hold, upload, [held, status], show_progress="hidden", api_visibility="private")
    live([upload.clear], lambda: None, None, held)
    start.click(
        run,
        [text, held, column, variant, respace, *options.values()],
        [status, stop, trained],
        show_progress_on=status,
        **TRAINING,
    )
    live([stop.click], jobs.stop, None, None)
    gr.on(
        [trained.change, file_format.change],
        offer,
        [trained, file_format],
        download,
        api_visibility="private",
    )
    return trained


def _bounded(settings: Settings) -> Settings:
    require_within("dim", settings.dim or 1, 1, _MOST_DIMENSIONS)
    require_within("window", settings.window or 1, 1, _WIDEST_WINDOW)
    return replace(settings, max_words=_MOST_WORDS)


def _lines(
    shell: Shell, stack: ExitStack, pasted: str, file: tuple[str, bytes] | None, column: str
) -> Iterable[str]:
    if file is None:
        shell.limits.check_text(pasted or "")
        return (pasted or "").splitlines()
    path = Path(stack.enter_context(TemporaryDirectory()), file[0])
    path.write_bytes(file[1])
    return read_files([path], (column or "").strip() or None, shell.limits.upload_megabytes * MEGABYTE)


def _written(model: WordVectors, chosen_format: str) -> Path:
    if chosen_format in _FILE_NAMES:
        path = download_path(_FILE_NAMES[chosen_format])
        formats.export(model, path, chosen_format)
        return path
    with TemporaryDirectory() as folder:
        if chosen_format == "checkpoint":
            storage.save(model, Path(folder))
        else:
            formats.export(model, folder, chosen_format)
        return Path(shutil.make_archive(str(download_path(f"vectors-{chosen_format}")), "zip", folder))
