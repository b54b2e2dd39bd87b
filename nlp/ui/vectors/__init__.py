"""The word vectors tab."""

import gradio as gr

from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.vectors import api, explore, watch
from nlp.ui.vectors.models import Models

TITLE = tr("Word vectors")


def build(shell: Shell) -> None:
    models = Models(shell)
    with gr.Tabs(elem_classes="subtabs") as panes:
        with gr.Tab(tr("Watch it learn"), id="watch"):
            watch.build(shell)
        with gr.Tab(tr("Explore"), id="explore"):
            explore.build(shell, models)
    shell.links.add("vectors", pane=panes)
    api.build(shell, models)
