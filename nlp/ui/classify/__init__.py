"""The classifier tab."""

from typing import cast

import gradio as gr
from gradio.context import Context

from nlp.ui.classify import api, results, table, train, writing
from nlp.ui.language import tr
from nlp.ui.shell import Shell

TITLE = tr("Classifier")


def build(shell: Shell) -> None:
    tab = cast(gr.Tab, Context.block)
    with gr.Tabs(elem_classes="subtabs") as panes:
        with gr.Tab(tr("Type"), id="type"):
            writing.build(shell, tab)
        with gr.Tab(tr("Train on a table"), id="table") as pane:
            choice = table.build(shell, pane)
            results.build(shell, choice, train.build(shell, choice))
    shell.links.add("classify", pane=panes, cleaning=choice.cleaning)
    api.build(shell)
