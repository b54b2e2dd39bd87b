"""The chat tab. The conversation lives in the visitor's browser: the model sees one turn at a time."""

import json
from typing import Any

import gradio as gr

from nlp import chat
from nlp.chat import Decoding
from nlp.core.paths import ASSETS
from nlp.ui.chat import api, turns
from nlp.ui.language import both, tr
from nlp.ui.picker import model_picker
from nlp.ui.shell import Shell
from nlp.ui.views import live, note, to_view, view

TITLE = tr("Chat")


def build(shell: Shell) -> None:
    examples = json.loads((ASSETS / "examples" / "chat.json").read_text("utf-8"))
    note(both("This is a small teaching model. It sees only your last turn, and it knows no facts."))
    stage = view("chat", server_functions=turns.server_functions(shell), elem_id="chat-stage")
    with gr.Accordion(tr("Decoding and model"), open=False, elem_id="chat-settings"):
        methods = [
            (tr("Greedy"), "greedy"),
            (tr("Beam"), "beam"),
            (tr("Sampling"), "sample"),
            (tr("Mutual information"), "mmi"),
        ]
        controls: dict[str, Any] = {
            "method": gr.Radio(methods, value=Decoding.method, label=tr("Method"), elem_id="chat-method")
        }
        with gr.Row():
            for name, label, low, high, step in (
                ("width", tr("Beam width"), 1, turns.WIDEST_BEAM, 1),
                ("penalty", tr("Penalty for dull replies"), 0, 1, 0.05),
                ("temperature", tr("Temperature"), 0.1, 2, 0.05),
                ("top_p", "top-p", 0.05, 1, 0.05),
                ("seed", tr("Seed"), 0, 99, 1),
            ):
                default = getattr(Decoding, name)
                controls[name] = gr.Slider(
                    low, high, default, step=step, label=label, min_width=210, elem_id=f"chat-{name}"
                )
        controls["model"] = model_picker(shell, "chat", chat.load)
    shell.links.add("chat", **controls)
    controls["opened"] = gr.Textbox(
        "", visible="hidden", elem_id="chat-opened"
    )  # A turn sent by another tab.

    def settings(*values: object) -> str:
        chosen = dict(zip(controls, values, strict=True))
        return to_view({"settings": chosen, "examples": examples.get(str(chosen["model"]), examples["chat"])})

    def switch(click: gr.EventData) -> str:
        return str(click.model)

    stage.value = settings(*(control.value for control in controls.values()))
    live([control.change for control in controls.values()], settings, list(controls.values()), stage)
    live([stage.select], switch, None, controls["model"])
    api.build(shell)
