"""Training on the chosen table, with live progress."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr

from nlp import classify
from nlp.classify.budget import Budget
from nlp.classify.data import Dataset
from nlp.classify.metrics import Predicted
from nlp.classify.predict import Classifier
from nlp.classify.settings import Method, Settings
from nlp.core.errors import UserError
from nlp.core.schedule import Schedule
from nlp.core.tables import Table
from nlp.ui.classify.table import Choice, chosen_data
from nlp.ui.jobs import TRAINING, Jobs
from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.uploads import download_path
from nlp.ui.views import error_view, live, to_view, view

_MOST_CLASSES = 200


@dataclass
class Run:
    dataset: Dataset
    predicted: Predicted
    classifier: Classifier
    archive: Path
    threshold: float | None = None  # Until the slider is moved, the likeliest class wins.
    cell: tuple[int, int] | None = None


@dataclass(frozen=True)
class Training:
    run: gr.State
    finished: Any  # The event of a new run.


def build(shell: Shell, choice: Choice) -> Training:
    methods = [(tr("Linear"), "linear"), ("LightGBM", "lightgbm"), (tr("Transformer"), "transformer")]
    with gr.Row(equal_height=True):
        method = gr.Radio(
            methods, value="linear", container=False, scale=3, min_width=340, elem_id="classify-method"
        )
        start = gr.Button(tr("Train"), variant="primary", min_width=120, elem_id="classify-start")
        stop = gr.Button(tr("Stop and keep"), interactive=False, min_width=120, elem_id="classify-stop")
    base = gr.Textbox(
        label=tr("The encoder: a path or a Hugging Face name"),
        placeholder=tr("automatic"),
        visible=False,
        elem_classes="owner-only",
    )
    status = view("classify-progress", elem_id="classify-progress")
    run, runs, jobs = gr.State(), gr.Number(0, visible=False), Jobs(shell)

    def train(
        table: Table | None,
        text: str,
        label: str,
        steps: list[str],
        method: Method,
        base: str | None,
        count: int,
        request: gr.Request,
    ) -> Iterator[dict]:
        shares = [0.0]
        try:
            with jobs.start(request) as job, TemporaryDirectory() as folder:
                if method == "transformer" and not shell.access.is_owner(request):
                    raise UserError("Only the owner of this app can fine-tune a transformer.")
                encoder = (base or "").strip() if method == "transformer" else ""
                settings, budget = (
                    Settings(method, tuple(steps), encoder or None),
                    Budget(stop=job.stop, report=shares.append),
                )
                archive = download_path("classifier.zip")

                def work() -> Run:
                    return _trained(
                        shell, chosen_data(table, text, label), settings, budget, Path(folder), archive
                    )

                for future in job.follow(work):  # noqa: B007
                    report = {"share": shares[-1], "seconds": budget.spent(), "method": method}
                    yield {status: to_view(report), stop: gr.update(interactive=True)}
                done = {run: future.result(), runs: count + 1, status: to_view({**report, "done": True})}
        except UserError as error:
            done = {status: error_view(error)}
        yield {**done, stop: gr.update(interactive=False)}

    inputs, outputs = [*choice.inputs, method, base, runs], [status, stop, run, runs]
    start.click(train, inputs, outputs, show_progress_on=status, **TRAINING)
    # The example table trains in a moment, so it does not wait behind other visitors' runs.
    choice.opened(
        train, inputs, outputs, show_progress="hidden", concurrency_limit=2, api_visibility="private"
    )
    choice.replaced(None, None, status, js="() => '{\"waiting\": true}'", api_visibility="private")
    live([stop.click], jobs.stop, None, None)
    live([method.change], lambda chosen: gr.update(visible=chosen == "transformer"), method, base)
    return Training(run, runs.change)


def _trained(
    shell: Shell, dataset: Dataset, settings: Settings, budget: Budget, out: Path, archive: Path
) -> Run:
    from nlp.classify.training import train_classifier

    if len(dataset.classes) > _MOST_CLASSES:
        raise UserError(
            'The column "{column}" has {count:,} classes, and the page takes {limit}.',
            column=dataset.label_column,
            count=len(dataset.classes),
            limit=_MOST_CLASSES,
        )
    minutes, device = shell.limits.training_seconds / 60, shell.host.device
    predicted = train_classifier(
        dataset, out, settings, Schedule(2, minutes, device=device, show_progress=False), budget
    )
    with zipfile.ZipFile(archive, "w") as packed:
        for file in filter(Path.is_file, out.iterdir()):
            packed.write(file, file.name)
    return Run(dataset, predicted, classify.load(out, device), archive)
