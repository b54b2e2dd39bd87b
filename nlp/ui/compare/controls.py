"""Choosing the task, the two models and the data."""

from dataclasses import dataclass
from typing import Any, cast

import gradio as gr
from gradio.context import Context

from nlp.compare.checkpoints import Checkpoint
from nlp.compare.data import PROBE, Data, probe, read_data
from nlp.compare.rounding import SUFFIX
from nlp.compare.tasks import TASKS, comparable
from nlp.core.limits import MEGABYTE
from nlp.ui import picker
from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.uploads import empty_after, taken
from nlp.ui.views import live, toast_errors

Files = dict[str, Data]  # A visitor's latest file for each task.


@dataclass(frozen=True)
class Controls:
    task: gr.Radio
    a: gr.Dropdown
    b: gr.Dropdown
    data: gr.Dropdown
    files: gr.State
    chosen: Any  # The event that fires once for a new choice, however many of the controls it set.

    @property
    def inputs(self) -> list[Any]:
        return [self.task, self.a, self.b, self.data, self.files]

    @classmethod
    def build(cls, shell: Shell) -> "Controls":
        tab, library, first = cast(gr.Tab, Context.block), shell.library, TASKS[0]
        titles = [tr("Spacing"), tr("Word vectors"), tr("Reading"), tr("Classifier"), tr("Chat")]
        task = gr.Radio(
            list(zip(titles, TASKS, strict=True)), value=first, container=False, elem_id="compare-task"
        )
        with gr.Row(elem_id="compare-choice", equal_height=True):
            a = _dropdown("a", first, tr("A: the model to beat"))
            b = _dropdown("b", first + SUFFIX, tr("B: the new model"))
            data = _dropdown("data", PROBE, tr("Data"))
        with gr.Row(elem_id="compare-sources"):
            swap = gr.Button(tr("Swap A and B"), size="sm", scale=0, min_width=130, elem_id="compare-swap")
            reference = gr.Textbox(
                placeholder=tr("B from a path or a Hub name ↵"),
                container=False,
                max_lines=1,
                min_width=200,
                elem_id="compare-path",
                elem_classes="owner-only",
            )
            checkpoint = _drop_zone("checkpoint", tr("Drop a checkpoint or its zip as B"), "owner-only")
            upload = _drop_zone("upload", tr("Drop your own data"))
        files = gr.State({})

        def names(task: str) -> list[str]:
            comparable(task)
            bundled, *others = library.names(task)
            return [bundled, bundled + SUFFIX, *others]

        def data_choice(task: str, files: Files) -> Any:
            choices = [
                (tr("Built-in probe set"), PROBE),
                *([(files[task].name, "file")] if task in files else []),
            ]
            return gr.update(choices=choices, value=choices[-1][1])

        def choose(task: str, files: Files, a: str | None = None, b: str | None = None) -> list[Any]:
            """B is by default the newest run, or else the bundled model's rounded copy."""
            listed = names(task)
            models = (
                gr.update(choices=listed, value=name)
                for name in (a or task, b or library.newest(task) or task + SUFFIX)
            )
            return [*models, data_choice(task, files)]

        def choose_task(task: str, files: Files) -> list[Any]:
            with toast_errors():
                return choose(task, files)

        def first_choice(task: str, files: Files, request: gr.Request) -> Any:
            """A link to this tab brings its own."""
            return gr.skip() if request.query_params.get("tab") == "compare" else choose_task(task, files)

        def as_b(new: Checkpoint, task: str, a: str, files: Files) -> list[Any]:
            name = library.add(new.task, comparable(new.task).load, new)
            return [new.task, *choose(new.task, files, a if task == new.task else None, name)]

        def open_named(
            reference: str,
            task: str,
            a: str,
            files: Files,
            request: gr.Request,
            download: gr.Progress = gr.Progress(track_tqdm=True),
        ) -> list[Any]:
            with toast_errors():
                return as_b(picker.named(shell, reference, request), task, a, files)

        def open_upload(file: str | None, task: str, a: str, files: Files, request: gr.Request) -> list[Any]:
            with toast_errors():
                return as_b(picker.uploaded(shell, file, request), task, a, files)

        def take_data(file: str | None, task: str, files: Files) -> tuple[Files, Any]:
            with toast_errors(), taken(file) as path:
                shell.limits.check_upload(path)
                files = {**files, task: read_data(task, [path], shell.limits.upload_megabytes * MEGABYTE)}
            return files, data_choice(task, files)

        def refresh(task: str) -> Any:
            with toast_errors():
                return gr.update(choices=names(task))

        on_b: Any = {"api_visibility": "private", "show_progress_on": b}
        live([shell.blocks.load], first_choice, [task, files], [a, b, data])
        switched = live([task.input], choose_task, [task, files], [a, b, data])
        opened = reference.submit(open_named, [reference, task, a, files], [task, a, b, data], **on_b)
        dropped = checkpoint.upload(open_upload, [checkpoint, task, a, files], [task, a, b, data], **on_b)
        given = upload.upload(
            take_data, [upload, task, files], [files, data], concurrency_limit=2, api_visibility="private"
        )
        swapped = live([swap.click], lambda a, b: (b, a), [a, b], [a, b])
        empty_after(dropped, checkpoint)
        empty_after(given, upload)
        for model in (a, b):
            live([model.focus], refresh, task, model)
        chosen = gr.Number(0, visible=False)
        for trigger in (
            *(event.success for event in (switched, opened, dropped, given, swapped)),
            *(tab.select, a.input, b.input, data.input),
        ):
            trigger(None, chosen, chosen, js="(count) => count + 1", api_visibility="private")
        followed, if_here = shell.links.followed, "(link, count) => count + link.startsWith('compare')"
        followed.change(None, [followed, chosen], chosen, js=if_here, api_visibility="private")
        return cls(task, a, b, data, files, chosen.change)


def pair(shell: Shell, task: str, a: str | None, b: str | None) -> tuple[Checkpoint, Checkpoint]:
    comparable(task)
    return shell.library.checkpoint(task, a), shell.library.checkpoint(task, b)


def data_set(task: str, choice: str | None, files: Files) -> Data:
    return files[task] if choice != PROBE and task in files else probe(task)


def _dropdown(name: str, value: str, label: Any) -> gr.Dropdown:
    # The library checks the name, since the list can change while a page is open.
    return gr.Dropdown(
        [value], value=value, label=label, allow_custom_value=True, min_width=150, elem_id=f"compare-{name}"
    )


def _drop_zone(name: str, label: Any, *classes: str) -> gr.File:
    return gr.File(
        label=label, min_width=170, elem_id=f"compare-{name}", elem_classes=["drop-zone", *classes]
    )
