"""The spacing tab."""

import gradio as gr

from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.spacing import api, file, quiz, writing
from nlp.ui.spacing.controls import Controls

TITLE = tr("Spacing")


def build(shell: Shell) -> None:
    # The controls are drawn last, but the views above them need them first.
    views = gr.Tabs(elem_classes="subtabs")
    controls = Controls.build(shell)
    with views:
        with gr.Tab(tr("Type"), id="type"):
            writing.build(shell, controls)
        with gr.Tab(tr("Quiz"), id="quiz"):
            quiz.build(shell, controls)
        with gr.Tab(tr("File"), id="file"):
            file.build(shell, controls)
    shell.links.add("spacing", pane=views, **vars(controls))
    api.build(shell)
