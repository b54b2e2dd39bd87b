"""The view that describes a SQuAD-format file and browses a reader's mistakes on it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import gradio as gr

from nlp.core.errors import UserError
from nlp.core.limits import MEGABYTE
from nlp.core.paths import ASSETS
from nlp.qa import data, stats
from nlp.qa.evaluation import answer_all
from nlp.ui.language import both, tr
from nlp.ui.qa import browsing, charts
from nlp.ui.qa.asking import Boxes
from nlp.ui.qa.browsing import Study
from nlp.ui.qa.models import open_reader
from nlp.ui.shell import Shell
from nlp.ui.uploads import empty_after, taken
from nlp.ui.views import drawn, live, to_view, toast_errors, view

PROBE = ASSETS / "examples" / "qa" / "probe.json"
_ANSWERED_AT_ONCE = 200  # A larger file waits for the button.
_QUIET: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}


def build(shell: Shell, model: gr.Dropdown, opened: Any, views: gr.Tabs, boxes: Boxes) -> None:
    study = gr.State()
    with gr.Row(equal_height=True):
        with gr.Column(scale=3, min_width=320):
            summary = view("qa-summary", to_view({}), elem_id="qa-summary")
        upload = gr.File(
            label=tr("Your own KorQuAD 1.0 or SQuAD file"),
            height=170,
            scale=1,
            min_width=260,
            elem_id="qa-upload",
        )

    with gr.Column(elem_classes="card qa-card"):
        units = [(tr("Characters"), "characters"), (tr("Words"), "words"), (tr("Tokens"), "tokens")]
        unit = gr.Radio(units, value="characters", show_label=False, container=False, elem_id="qa-unit")
        with gr.Row():
            figures = [
                _chart(both("Passage length")),
                _chart(both("Question length")),
                _chart(both("Answer length")),
            ]
    with gr.Row(elem_classes="card qa-card"):
        figures += [_chart(both("Question words")), _chart(both("Where in the passage the answer starts"))]
    with gr.Column(elem_classes="card qa-card"):
        cloud = view("qa-cloud", to_view({}), elem_id="qa-cloud")
        stop_list = gr.Textbox(stats.STOP_WORDS, label=tr("Nouns to leave out"), elem_id="qa-stop")
    with gr.Column(elem_classes="card qa-card"):
        with gr.Row(elem_classes="qa-filters"):
            shows = [(tr("The reader's mistakes"), "mistakes"), (tr("All questions"), "all")]
            show = gr.Radio(
                shows, value="mistakes", show_label=False, container=False, min_width=300, elem_id="qa-show"
            )
            search = gr.Textbox(
                placeholder=tr("Search the questions"), show_label=False, container=False, elem_id="qa-search"
            )
        browser = view("qa-browser", elem_id="qa-browser")

    def begin(name: str, dataset: data.Dataset, reader: str | None) -> tuple[Study, str]:
        described = stats.describe(dataset, open_reader(shell, reader))
        return Study(name, dataset, described, model=reader), _summary(name, described)

    def open_probe(current: Study | None, reader: str | None) -> Any:
        with toast_errors():
            if current is None:
                return begin("", data.read(PROBE), reader)
            return gr.skip() if current.model == reader else begin(current.name, current.dataset, reader)

    def open_upload(file: str | None, reader: str | None) -> tuple[Study, str]:
        with toast_errors(), taken(file) as path:
            return begin(path.name, _read(shell, path), reader)

    def plot(current: Study | None, chosen: str, language: str) -> Any:
        if current is None:
            return gr.skip()
        described = current.statistics
        return [
            *(charts.lengths(described.lengths[part][chosen], language) for part in stats.PARTS),
            charts.question_words(described.question_words, language),
            charts.positions(described.positions),
        ]

    @drawn
    def lay_out(current: Study | None, stopped: str) -> object:
        if current is None:
            return {}
        shell.limits.check_text(stopped)
        if current.nouns is None:
            current.nouns = stats.count_nouns(current.dataset)
        return charts.cloud(stats.top_nouns(current.nouns, stopped.replace(",", " ").split(), 90))

    def browse(current: Study | None, shown: str, wanted: str, number: int = 0) -> Any:
        return to_view(browsing.page(current, shown, wanted, number)) if current else gr.skip()

    def turn(current: Study | None, shown: str, wanted: str, click: gr.EventData) -> Any:
        return browse(current, shown, wanted, int(click.page))

    def answer(current: Study | None, shown: str, wanted: str) -> Iterator[Any]:
        """Carries on from the last answered question, for as long as one run may take."""
        if current is None:
            return
        started = shown_at = time.monotonic()
        with toast_errors():
            reader, done = open_reader(shell, current.model), list(current.outcomes)
            for outcome in answer_all(reader, current.dataset.examples, skip=len(done)):
                done.append(outcome)
                current.outcomes = done
                if (now := time.monotonic()) - started > shell.limits.training_seconds:
                    break
                if now - shown_at > 1:
                    shown_at = now
                    yield to_view({**browsing.page(current, shown, wanted, 0), "running": True})
        yield browse(current, shown, wanted)

    def answer_if_small(current: Study | None, shown: str, wanted: str) -> Iterator[Any]:
        yield browse(current, shown, wanted)
        if current and len(current.dataset.examples) <= _ANSWERED_AT_ONCE:
            yield from answer(current, shown, wanted)

    def open_example(current: Study, click: gr.EventData) -> tuple[str, str, Any]:
        example = current.dataset.examples[int(click.index)]
        return example.question, example.passage, gr.Tabs(selected="ask")

    def leave_out(stopped: str, click: gr.EventData) -> str:
        return f"{stopped} {click.noun}".strip()

    heavy = {**_QUIET, "concurrency_limit": 2, "concurrency_id": "qa-data"}
    plotted, filtered = [study, unit, shell.language], [study, show, search]
    uploaded = upload.upload(
        open_upload, [upload, model], [study, summary], **{**heavy, "show_progress": "full"}
    )
    empty_after(uploaded, upload)
    first = opened(open_probe, [study, model], [study, summary], **heavy)
    # A change of model matters only once this view has been opened.
    changed = model.change(
        lambda now, name: open_probe(now, name) if now else gr.skip(),
        [study, model],
        [study, summary],
        **heavy,
    )
    for loaded in (first, uploaded, changed):
        loaded.success(plot, plotted, figures, queue=False, **_QUIET)
        loaded.success(answer_if_small, filtered, browser, **heavy)
        loaded.success(lay_out, [study, stop_list], cloud, **heavy)
    running = browser.submit(answer, filtered, browser, concurrency_limit=2, **_QUIET)
    browser.stop(browse, filtered, browser, cancels=[running], **_QUIET)
    upload.upload(None, cancels=[running], api_visibility="private")
    live([unit.change, shell.language.change], plot, plotted, figures)
    live([stop_list.change], lay_out, [study, stop_list], cloud)
    live([cloud.select], leave_out, stop_list, stop_list)
    live([show.change, search.change], browse, filtered, browser)
    live([browser.input], turn, filtered, browser)
    live([browser.select], open_example, study, [boxes.question, boxes.passage, views])


def _chart(title: str) -> gr.Plot:
    with gr.Column(min_width=280, elem_classes="qa-chart"):
        gr.HTML(f"<h3>{title}</h3>", apply_default_css=False)
        return gr.Plot(show_label=False, container=False)


def _read(shell: Shell, path: Path) -> data.Dataset:
    shell.limits.check_upload(path)
    dataset = data.read(path, shell.limits.upload_megabytes * MEGABYTE)
    for example in dataset.examples:
        if len(example.passage) > shell.limits.text_characters:
            raise UserError(
                "The passage of question {id} has {count:,} characters, and the limit is {limit:,}.",
                id=example.id[:60],
                count=len(example.passage),
                limit=shell.limits.text_characters,
            )
    return dataset


def _summary(name: str, described: stats.Statistics) -> str:
    problems: Sequence[data.Problem] = described.problems
    return to_view(
        {
            "name": name,
            **described.counts,
            "overflowing": described.overflowing,
            "problemCount": len(problems),
            "problems": list(map(asdict, problems[:200])),
        }
    )
