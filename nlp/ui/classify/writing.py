"""The view in which the prediction follows the typing."""

import json

import gradio as gr

from nlp import classify
from nlp.classify.predict import shown
from nlp.core.paths import ASSETS
from nlp.ui.language import tr
from nlp.ui.picker import model_picker
from nlp.ui.shell import Shell
from nlp.ui.views import drawn, example_buttons, live, view


def build(shell: Shell, tab: gr.Tab) -> None:
    @drawn
    @shell.host.on_gpu
    def predict(text: str, model: str | None) -> object:
        shell.limits.check_text(text)
        return shown(shell.library.open("classify", classify.load, model), text)

    samples = json.loads((ASSETS / "examples" / "classify" / "texts.json").read_text("utf-8"))
    text = gr.Textbox(
        samples[0],
        label=tr("A film review in Korean"),
        max_lines=8,
        elem_id="classify-text",
        elem_classes="large",
    )
    example_buttons({f"{sample[:9]}…": [sample] for sample in samples}, [text])
    result = view("classify", elem_id="classify-result")
    with gr.Accordion(tr("Model"), open=False):
        model = model_picker(shell, "classify", classify.load)
    shell.links.add("classify", text=text, model=model)
    live([tab.select, text.change, model.change], predict, [text, model], result)
