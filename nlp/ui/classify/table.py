"""Bringing a table: its columns, its cleaning, and what it holds."""

from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

import gradio as gr

from nlp.classify import data
from nlp.classify.cleaning import clean
from nlp.classify.settings import STEPS, USUAL_STEPS, in_order
from nlp.core.errors import UserError
from nlp.core.paths import ASSETS
from nlp.core.tables import Table, read_table
from nlp.ui.language import both, tr
from nlp.ui.shell import Shell
from nlp.ui.uploads import empty_after, taken, uploaded_table
from nlp.ui.views import drawn, live, toast_errors, view

MOST_CLASSES = 12  # That are drawn.

_EXAMPLE = ASSETS / "examples" / "classify" / "inquiries.csv"
_PREVIEWS, _LONGEST_PREVIEW = 4, 200
_STEP_NAMES = {
    "html": "HTML",
    "urls": tr("Links"),
    "mentions": tr("@mentions"),
    "emoji": tr("Emoji"),
    "punctuation": tr("Punctuation"),
    "case": tr("Letter case"),
    "repeats": tr("Repeated letters"),
    "stopwords": tr("Stop words"),
}


@dataclass(frozen=True)
class Choice:
    table: gr.State
    text: gr.Dropdown
    label: gr.Dropdown
    cleaning: gr.CheckboxGroup
    opened: Any  # The event of the pane's first opening, on the example table.
    replaced: Any  # The event of a new table.

    @property
    def inputs(self) -> list[Any]:
        return [self.table, self.text, self.label, self.cleaning]


def build(shell: Shell, pane: gr.Tab) -> Choice:
    table = gr.State()
    with gr.Row(equal_height=True):
        upload = gr.File(
            label=tr("Drop your CSV, TSV, Excel or JSON Lines file"),
            min_width=300,
            scale=2,
            elem_id="classify-upload",
            elem_classes="drop-zone",
        )
        text, label = (
            gr.Dropdown(
                [], label=title, allow_custom_value=True, min_width=140, elem_id=f"classify-{name}-column"
            )
            for name, title in (("text", tr("Text column")), ("label", tr("Label column")))
        )
    facts = view("classify-table", elem_id="classify-facts")
    with gr.Accordion(tr("Cleaning"), open=False, elem_id="classify-cleaning"):
        cleaning = gr.CheckboxGroup(
            [(_STEP_NAMES[step], step) for step in STEPS], value=list(USUAL_STEPS), label=tr("What to clean")
        )
        preview = view("classify-cleaning", elem_id="classify-preview")

    def offer(new: Table) -> list[Any]:
        guesses: list[str | None] = [texts := data.text_column(new)]
        try:
            guesses.append(data.label_column(new, texts))
        except UserError:  # `describe` says so.
            guesses.append(None)
        return [new, *(gr.update(choices=new.columns, value=guess) for guess in guesses)]

    def take(file: str | None) -> list[Any]:
        with toast_errors(), taken(file) as path:
            return offer(uploaded_table(path, shell.limits))

    @drawn
    def describe(current: Table | None, text: str, label: str, steps: list[str]) -> object:
        from nlp.classify import stats

        dataset = chosen_data(current, text, label)
        return {
            "name": "" if dataset.table is example else dataset.table.name,
            "rows": len(dataset.texts),
            "classCount": len(dataset.classes),
            "classes": list(map(asdict, stats.describe(dataset, in_order(steps), MOST_CLASSES))),
            "warnings": [both(each.template, **each.values) for each in dataset.warnings],
        }

    @drawn
    def before_and_after(current: Table | None, text: str, steps: list[str]) -> object:
        """The texts that change most, of the first few hundred."""
        texts = [each[:_LONGEST_PREVIEW] for each in islice(required(current).column(text), 300)]
        pairs = [(each, clean(each, in_order(steps))) for each in texts]
        pairs.sort(key=lambda pair: (pair[0] == pair[1], len(pair[1]) - len(pair[0])))
        return {"pairs": pairs[:_PREVIEWS]}

    example, first = read_table(_EXAMPLE), gr.Checkbox(False, visible=False)
    pane.select(None, None, first, js="() => true", api_visibility="private")
    opened = live([first.change], lambda: offer(example), None, [table, text, label]).success
    dropped = upload.upload(take, upload, [table, text, label], concurrency_limit=2, api_visibility="private")
    empty_after(dropped, upload)
    choice = Choice(table, text, label, cleaning, opened, dropped.success)
    changed = gr.Number(0, visible=False)
    for trigger in (opened, dropped.success, text.input, label.input, cleaning.change):
        trigger(None, changed, changed, js="(count) => count + 1", api_visibility="private")
    heavy: Any = {"concurrency_limit": 2, "trigger_mode": "always_last", "api_visibility": "private"}
    changed.change(describe, choice.inputs, facts, show_progress="minimal", **heavy)
    live([changed.change], before_and_after, [table, text, cleaning], preview)
    return choice


def required(table: Table | None) -> Table:
    if table is None:
        raise UserError("The table is no longer on the server. Drop it again.")
    return table


def chosen_data(table: Table | None, text: str | None, label: str | None) -> data.Dataset:
    return data.read(required(table), text, label)
