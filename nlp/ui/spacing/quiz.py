"""The view that hides a correct text's spaces from the model and marks its answers."""

from typing import Any

import gradio as gr

from nlp.spacing.gaps import find_gaps
from nlp.spacing.metrics import score, without_spaces
from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.spacing import inside
from nlp.ui.spacing.controls import Controls, open_spacer, word_list
from nlp.ui.spacing.shading import examples, shaded
from nlp.ui.views import drawn, live, view


def build(shell: Shell, controls: Controls) -> None:
    def mark(text: str, threshold: float, words: str, model: str | None) -> object:
        shell.limits.check_text(text)
        bare = without_spaces(text)
        result = open_spacer(shell, model).apply(bare, threshold=threshold, words=word_list(shell, words))
        correct = find_gaps(bare).typed_in(find_gaps(text)).tolist()
        return {**shaded(bare, result), "correct": correct, "scores": score(text, result.text).report()}

    sample = examples("quiz")[0]
    text = gr.Textbox(
        sample,
        label=tr("Correctly spaced text. The model sees it without any space."),
        lines=3,
        max_lines=8,
        elem_id="spacing-quiz-text",
    )
    result = view("spacing", drawn(mark)(sample, 0.5, "", None), elem_id="spacing-quiz-result")
    inputs: list[Any] = [text, controls.threshold, controls.words, controls.model]
    live([control.change for control in inputs], drawn(shell.host.on_gpu(mark)), inputs, result)
    shell.links.add("spacing", quiz=text)
    inside.build(shell, controls, result, text, without_spaces)
