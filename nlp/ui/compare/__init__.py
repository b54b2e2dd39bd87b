"""The Compare tab."""

import gradio as gr

from nlp.compare.comparer import Comparer
from nlp.compare.tasks import comparable
from nlp.ui.compare import api, cards, typed, verdict
from nlp.ui.compare.controls import Controls
from nlp.ui.language import tr
from nlp.ui.shell import Shell

TITLE = tr("Compare")


def build(shell: Shell) -> None:
    comparer = Comparer(lambda checkpoint: shell.library.load(checkpoint, comparable(checkpoint.task).load))
    controls = Controls.build(shell)
    with gr.Tabs(elem_classes="subtabs") as panes:
        with gr.Tab(tr("Verdict"), id="verdict"):
            verdict.build(shell, controls, comparer)
        with gr.Tab(tr("One input, and epochs"), id="typed") as tab:
            typed.build(shell, controls, comparer, tab)
        with gr.Tab(tr("Model cards"), id="cards") as tab:
            cards.build(shell, controls, tab)
    shell.links.add("compare", pane=panes, task=controls.task, a=controls.a, b=controls.b)
    api.build(shell, comparer)
