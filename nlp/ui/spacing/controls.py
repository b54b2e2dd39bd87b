"""The controls that the spacing tab's three views share."""

from dataclasses import dataclass

import gradio as gr

from nlp import spacing
from nlp.spacing.predict import Spacer
from nlp.spacing.rules import WordList
from nlp.ui.language import tr
from nlp.ui.picker import model_picker
from nlp.ui.shell import Shell


@dataclass(frozen=True)
class Controls:
    mode: gr.Radio
    threshold: gr.Slider
    words: gr.Textbox
    model: gr.Dropdown

    @classmethod
    def build(cls, shell: Shell) -> "Controls":
        with gr.Row():
            mode = gr.Radio(
                [(tr("Fix them"), "fix"), (tr("Only add"), "add"), (tr("Start over"), "redo")],
                value="fix",
                label=tr("The spaces that you typed"),
                min_width=320,
                elem_id="spacing-mode",
            )
            threshold = gr.Slider(
                0.01,
                0.99,
                0.5,
                step=0.01,
                label=tr("Put a space above this probability"),
                min_width=320,
                elem_id="spacing-threshold",
            )
        with gr.Accordion(tr("Word list and model"), open=False):
            words = gr.Textbox(
                label=tr("Your word list"),
                info=tr("One spelling a line. It always wins over the model."),
                placeholder="서울숲역\n딥 러닝",
                lines=2,
                elem_id="spacing-words",
            )
            model = model_picker(shell, "spacing", spacing.load)
        tell_views = (
            "(value) => { document.dispatchEvent(new CustomEvent('spacing-threshold', { detail: value })) }"
        )
        threshold.change(None, threshold, js=tell_views, api_visibility="private")
        return cls(mode, threshold, words, model)


def open_spacer(shell: Shell, model: str | None) -> Spacer:
    return shell.library.open("spacing", spacing.load, model)


def word_list(shell: Shell, words: str | None) -> WordList:
    shell.limits.check_text(words or "")
    return WordList([words or ""])
