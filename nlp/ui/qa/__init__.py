"""The reading tab."""

from typing import cast

import gradio as gr
from gradio.context import Context

from nlp import qa
from nlp.ui.language import both, tr
from nlp.ui.picker import model_picker
from nlp.ui.qa import api, asking, dataset
from nlp.ui.shell import Shell
from nlp.ui.views import note

TITLE = tr("Reading")


def build(shell: Shell) -> None:
    tab = cast(gr.Tab, Context.block)
    # The picker is drawn last, but the views above it need it first.
    views = gr.Tabs(elem_classes="subtabs")
    with gr.Accordion(tr("Model"), open=False):
        model = model_picker(shell, "qa", qa.load, [qa.MOST_ACCURATE])
        note(
            both(
                "The bundled reader works offline. The most accurate choice is {name}, "
                "a download of about 450 MB that the owner can open here.",
                name=qa.MOST_ACCURATE,
            )
        )
    with views:
        with gr.Tab(tr("Ask"), id="ask"):
            boxes = asking.build(shell, model, [tab.select])
        with gr.Tab(tr("Data set"), id="dataset") as data_tab:
            dataset.build(shell, model, data_tab.select, views, boxes)
    shell.links.add("qa", pane=views, model=model, **vars(boxes))
    api.build(shell)
