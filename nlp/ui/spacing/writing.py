"""The view in which the spacing follows the typing."""

from typing import Any

import gradio as gr

from nlp.spacing.rules import Mode
from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.spacing import inside
from nlp.ui.spacing.controls import Controls, open_spacer, word_list
from nlp.ui.spacing.shading import examples, shaded
from nlp.ui.views import drawn, example_buttons, live, view


def build(shell: Shell, controls: Controls) -> None:
    def space(text: str, mode: Mode, words: str, model: str | None) -> object:
        shell.limits.check_text(text)
        return shaded(text, open_spacer(shell, model).apply(text, mode, words=word_list(shell, words)))

    samples = examples("type")
    text = gr.Textbox(
        samples[0],
        label=tr("Korean text, spaced badly or not at all"),
        lines=2,
        max_lines=8,
        elem_id="spacing-text",
        elem_classes="large",
    )
    example_buttons({f"{sample[:7]}…": [sample] for sample in samples}, [text])
    result = view("spacing", drawn(space)(samples[0], "fix", "", None), elem_id="spacing-result")
    inputs: list[Any] = [text, controls.mode, controls.words, controls.model]
    live([control.change for control in inputs], drawn(shell.host.on_gpu(space)), inputs, result)
    shell.links.add("spacing", text=text)
    inside.build(shell, controls, result, text)
